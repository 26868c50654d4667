// The default build: GCC 12 for 64-bit Linux, in its default standard, with assertions on.
import { wordSet } from '../tokens.js';
import { type Macro, macroTable } from './macro.js';

const COMMON = macroTable(
  `__STDC__ 1; __STDC_HOSTED__ 1; __GNUC__ 12; __GNUC_MINOR__ 2; __GNUC_PATCHLEVEL__ 0; __linux__ 1; __linux 1;
  __unix__ 1; __unix 1; __ELF__ 1; __GLIBC__ 2; __GLIBC_MINOR__ 36; __x86_64__ 1; __LP64__ 1; __SSE2__ 1; __CHAR_BIT__ 8;
  __SIZEOF_POINTER__ 8; __SIZEOF_INT128__ 16; __ORDER_LITTLE_ENDIAN__ 1234; __ORDER_BIG_ENDIAN__ 4321;
  __BYTE_ORDER__ 1234; _POSIX_VERSION 200809L; _POSIX_THREADS 200809L;
  __LINE__ 1; __COUNTER__ 0; __FILE__ ""; __DATE__ ""; __TIME__ ""; __func__ ""; __FUNCTION__ "";
  __PRETTY_FUNCTION__ ""; __has_include(header) 1; __has_builtin(name) 1; __has_attribute(name) 1;
  __has_cpp_attribute(name) 201907`.split(';'),
);
const C = macroTable(['__STDC_VERSION__ 201710L']);
const CPP = macroTable(
  `__cplusplus 201703L; __GNUG__ 12; __GLIBCXX__ 20220819; _GLIBCXX_RELEASE 12; __EXCEPTIONS 1; __GXX_RTTI 1;
  __GXX_EXPERIMENTAL_CXX0X__ 1`.split(';'),
);

/** The feature tests that C++17 passes, without their `__cpp_`. */
const FEATURES = wordSet(`
  aggregate_bases alias_templates aligned_new attributes binary_literals constexpr decltype decltype_auto
  deduction_guides delegating_constructors exceptions fold_expressions generic_lambdas guaranteed_copy_elision
  if_constexpr inheriting_constructors init_captures initializer_lists inline_variables lambdas noexcept_function_type
  nontype_template_parameter_auto nsdmi range_based_for ref_qualifiers return_type_deduction rtti rvalue_references
  sized_deallocation static_assert structured_bindings unicode_characters unicode_literals user_defined_literals
  variable_templates variadic_templates variadic_using lib_any lib_byte lib_filesystem lib_invoke lib_is_invocable
  lib_make_unique lib_optional lib_string_view lib_to_chars lib_uncaught_exceptions lib_variant lib_void_t`);
const FEATURE: Macro = { body: '201703L' };

export function predefinedMacro(name: string, isC = false): Macro | undefined {
  if (!name.startsWith('_')) return undefined;
  if (isC) return C.get(name) ?? COMMON.get(name);
  return (
    CPP.get(name) ??
    COMMON.get(name) ??
    (name.startsWith('__cpp_') && FEATURES.has(name.slice(6)) ? FEATURE : undefined)
  );
}
