// Built-in definitions of well-known macros and compiler extensions. The repository's own definitions take precedence.
// Any other external macro is recognized by its spelling and position, in declarations/head.ts.
import { wordSet } from '../tokens.js';
import { macroTable } from './macro.js';

const lines = (text: string): string[] => text.trim().split(/\s*\n\s*/);
const defineAs = (body: string, names: string): string[] => [...wordSet(names)].map((name) => `${name} ${body}`);

const COMPILER_EXTENSIONS = [
  ...defineAs(
    '',
    `__attribute__(...) __attribute(...) __declspec(...) alignas(...) _Alignas(...) _Pragma(...) __pragma(...)
    __extension__ __restrict __restrict__ __cdecl __stdcall __fastcall __thiscall __vectorcall __unaligned __thread
    _Thread_local _Noreturn _Complex __complex__ _Nonnull _Nullable _Null_unspecified __global__ __device__ __host__
    __shared__ __constant__ __managed__ __noinline__ __grid_constant__ __launch_bounds__(...) __align__(...)`,
  ),
  ...defineAs('inline', '__inline __inline__ __forceinline __forceinline__'),
  ...defineAs('decltype', '__typeof __typeof__ __decltype'),
  ...defineAs('alignof', '_Alignof __alignof __alignof__'),
  ...defineAs('asm', '__asm __asm__'),
  ...defineAs('catch (...)', '__except(...) __finally'),
  ...lines(`
    __const const
    __volatile__ volatile
    __signed__ signed
    __int8 char
    __int16 short
    __int32 int
    __int64 long long
    __interface struct
    __try try
    _Bool bool
    _Atomic(type) type
    _Static_assert static_assert
    va_arg(list, ...) static_cast<__VA_ARGS__>(list)
    __builtin_offsetof offsetof
    offsetof(type, ...) sizeof(static_cast<type*>(0)->__VA_ARGS__)`),
];

const USER_INTERFACES = [
  ...defineAs('', 'Q_EMIT afx_msg WINAPI CALLBACK APIENTRY STDMETHODCALLTYPE THIS_'),
  ...defineAs('struct name : base', 'DECLARE_INTERFACE_(name,base) DECLARE_INTERFACE_IID_(name,base,id)'),
  ...defineAs('App& wxGetApp()', 'wxDECLARE_APP(App) wxIMPLEMENT_APP(App)'),
  ...defineAs('App& wxGetApp();', 'DECLARE_APP(App) IMPLEMENT_APP(App)'),
  ...defineAs('static_cast<Class*>(object)', 'wxDynamicCast(object,Class) wxStaticCast(object,Class)'),
  ...defineAs('static Class* name();', 'Q_GLOBAL_STATIC(Class,name) Q_GLOBAL_STATIC_WITH_ARGS(Class,name,arguments)'),
  ...defineAs('override', 'Q_DECL_OVERRIDE wxOVERRIDE'),
  ...defineAs(
    'for (item : range)',
    'Q_FOREACH(item,range) BOOST_FOREACH(item,range) BOOST_REVERSE_FOREACH(item,range)',
  ),
  ...defineAs('""', 'SIGNAL(...) SLOT(...)'),
  ...defineAs('virtual HRESULT name', 'STDMETHOD(name) IFACEMETHOD(name)'),
  ...defineAs('HRESULT', 'STDMETHODIMP IFACEMETHODIMP STDAPI'),
  ...lines(`
    STDMETHOD_(type, name) virtual type name
    MIDL_INTERFACE(id) struct
    DECLARE_INTERFACE(name) struct name
    Q_FOREVER for (;;)
    Q_D(Class) Class##Private* const d = d_func()
    Q_Q(Class) Class* const q = q_func()
    Q_DECLARE_FLAGS(Flags, Enum) typedef QFlags<Enum> Flags;
    Q_NULLPTR nullptr
    Q_DECL_EQ_DEFAULT = default
    Q_DECL_EQ_DELETE = delete`),
];

const TEST_FRAMEWORKS = [
  ...defineAs('namespace name {', 'BOOST_AUTO_TEST_SUITE(name,...) BOOST_FIXTURE_TEST_SUITE(name,...)'),
  ...lines(`
    BOOST_AUTO_TEST_SUITE_END() }
    EXPECT_CALL(mock, call) EXPECT_CALL((mock).call)
    ON_CALL(mock, call) ON_CALL((mock).call)
    MOCK_METHOD(returns, name, parameters, ...) virtual returns name parameters`),
];

export const EXTERNAL_MACROS = macroTable([...COMPILER_EXTENSIONS, ...USER_INTERFACES, ...TEST_FRAMEWORKS]);

/** Which of a test macro's arguments make the test's name, and which is the class that its body is a member of. */
export interface TestMacro {
  name: number[];
  fixture?: number;
}

const TEST_MACROS = new Map(
  Object.entries<TestMacro>({
    'TEST GTEST_TEST': { name: [0, 1] },
    'TEST_F TEST_P TYPED_TEST TYPED_TEST_P GTEST_TEST_F': { name: [0, 1], fixture: 0 },
    [`TEST_CASE SCENARIO TEMPLATE_TEST_CASE TEMPLATE_TEST_CASE_SIG TEMPLATE_PRODUCT_TEST_CASE TEMPLATE_LIST_TEST_CASE
    TEST_CASE_TEMPLATE TEST_CASE_TEMPLATE_DEFINE TEST_CASE_CLASS SCENARIO_TEMPLATE BOOST_AUTO_TEST_CASE
    BOOST_AUTO_TEST_CASE_TEMPLATE BOOST_DATA_TEST_CASE TEST_METHOD`]: { name: [0] },
    [`TEST_CASE_METHOD TEST_CASE_FIXTURE SCENARIO_METHOD TEMPLATE_TEST_CASE_METHOD TEST_CASE_PERSISTENT_FIXTURE
    BOOST_DATA_TEST_CASE_F`]: { name: [1], fixture: 0 },
    BOOST_FIXTURE_TEST_CASE: { name: [0], fixture: 1 },
    BOOST_FIXTURE_TEST_CASE_TEMPLATE: { name: [0], fixture: 3 },
  }).flatMap(([names, macro]) => [...wordSet(names)].map((name) => [name, macro] as const)),
);

const FRAMEWORK_PREFIX = /^(?:CATCH|DOCTEST)_/;

export function testMacro(name: string): TestMacro | undefined {
  return TEST_MACROS.get(name.replace(FRAMEWORK_PREFIX, ''));
}

/** doctest's `TEST_SUITE("name") { cases }`. */
export function isSuiteMacro(name: string): boolean {
  return name.replace(FRAMEWORK_PREFIX, '') === 'TEST_SUITE';
}

/** Whether this is an assertion or section macro. Expanding it would hide a test's calls among the framework's own. */
export function isTestStatement(name: string): boolean {
  return /^(?:CATCH_|DOCTEST_|BOOST_)?(?:(?:EXPECT|ASSERT|CHECK|REQUIRE|WARN)(?:_[A-Z\d_]+)?|TEST|SECTION|SUBCASE|CAPTURE|INFO|(?:AND_)?(?:GIVEN|WHEN|THEN))$/.test(
    name,
  );
}
