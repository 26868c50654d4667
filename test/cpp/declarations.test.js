import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scanSource } from '../../dist/cpp/scan/scan.js';
import { callsIn, check, factsOf, spellType } from './reader.js';

const SOURCES = {
  'namespaces, linkage and using': `
    namespace a::inline b { namespace { int hidden; } } // @ variable a::b::hidden
    namespace [[deprecated]] old { extern "C" { void plain(); } } // @ function old::plain
    extern "C" int entry(void) { return 0; } // @ function entry
    namespace io = std::filesystem; // @ namespace-alias io
    using std::begin, std::end; // @ using begin, using end
    template <class T> using Many = std::vector<T>; // @ alias Many
    typedef unsigned long Size, *SizePointer; // @ alias Size, alias SizePointer
    static_assert(sizeof(int) == 4, "size");`,

  'members of every kind': `
    class alignas(16) Pump final : public virtual Device<Pump>, private ns::Mixin { // @ class Pump
     public:
      Pump() = default; // @ function Pump::Pump
      explicit(true) Pump(int rate) try : rate_{rate}, Device<Pump>(1) {} catch (...) {} // @ function Pump::Pump
      virtual ~Pump() noexcept(false); // @ function Pump::~Pump
      operator const char*() const; // @ function Pump::operator const char *
      template <class T> operator std::vector<T>() && { return {}; } // @ function Pump::operator vector
      void* operator new [] (size_t); // @ function Pump::operator new[]
      int operator ( ) (int) const &; // @ function Pump::operator()
      auto operator<=>(const Pump&) const = default; // @ function Pump::operator<=>
      bool operator not_eq(int) const; // @ function Pump::operator!=
      friend class Plant; // @ class Pump::Plant
      friend Plumber;
      enum class State : char { idle, busy = 2 }; // @ enum Pump::State, enumerator Pump::State::idle, enumerator Pump::State::busy
      union { int whole; char bytes[4]; }; // @ variable Pump::whole, variable Pump::bytes
      unsigned flag : 1, : 3, other : 2 = 1; // @ variable Pump::flag, variable Pump::other
      Flags : kPadding;
     private:
      int rate_ = pick<1, 2>(), spare_{}; // @ variable Pump::rate_, variable Pump::spare_
    };
    long double operator""_km(long double); // @ function operator""_km`,

  templates: `
    template <class T, class D = Deleter<T>> struct Box; // @ struct Box
    template <class T> struct Box<T*, void> : Base<T>::template Inner<int> {}; // @ struct Box
    template <int N, bool Small = N < 3> struct Fixed {}; // @ struct Fixed
    template <template <class...> class C, auto... Values> void each(); // @ function each
    template <class T, enable_if_t < is_a<T>::value && is_b<T>::value, int > = 0> void pick(T) {} // @ function pick
    template <size_t I> typename enable_if<I<size<Tuple>::value, int>::type next() { return 0; } // @ function next
    template <class T> concept Small = sizeof(T) <= 4 && requires(T t) { t.size(); typename T::type; }; // @ concept Small
    template <class T> requires Small<T> || (sizeof(T) == 8) T twice(T t) requires true { return t; } // @ function twice
    template <class T> auto size(T& t) -> decltype(t.begin(), void()) {} // @ function size
    template <class T> constexpr bool is_box<Box<T>> = true; // @ variable is_box
    template <class T> Box(T) -> Box<T>;
    template class Box<int>;
    extern template void each<std::vector>();`,

  'functions, as against what looks like one': `
    int (*handler)(int); // @ variable handler
    Result (*table[3])(int, char); // @ variable table
    int (Pump::*member)() const = nullptr; // @ variable member
    void (*install(int signal, void (*)(int)))(int) { return nullptr; } // @ function install
    static T (max)(T a, T b) { return a; } // @ function max
    typedef void Callback(int); // @ alias Callback
    Size size(3, 4); // @ variable size
    std::string name(makeName()), other("x"); // @ variable name, variable other
    Widget make(Size); // @ function make
    struct stat info; // @ variable info
    struct stat* find(struct stat* from) { return from; } // @ function find
    auto twice = [](int x) { return 2 * x; }; // @ variable twice`,

  'local classes': `
    void run() { // @ function run
      struct Guard final : Base { // @ struct run::Guard
        void release() override {} // @ function run::Guard::release
      } guard;
    }`,

  'export marks and attributes from outside the repository': `
    VENDOR_BEGIN_NAMESPACE
    class VENDOR_API VENDOR_ALIGN(8) Mesh VENDOR_FINAL : public Node { // @ class Mesh
      VENDOR_DEPRECATED("no") static int count(); // @ function Mesh::count
      VENDOR_API Mesh(); // @ function Mesh::Mesh
      void lock() VENDOR_ACQUIRE(mutex) VENDOR_NOEXCEPT { } // @ function Mesh::lock
      int size GUARDED_BY(mutex) = 0; // @ variable Mesh::size
      DISALLOW_COPY(Mesh);
    };
    class VENDOR_API Scene; // @ class Scene
    VENDOR_API(const char*) version(void); // @ function version
    VENDOR_API ::ns::Text VENDOR_CALL title() { return {}; } // @ function title
    extern "C" __declspec(dllexport) BOOL WINAPI DllMain(_In_ HINSTANCE h, _In_reads_(n) char* p) { return 1; } // @ function DllMain
    REGISTER_PLUGIN(Mesh)
    Mesh::Mesh() {} // @ function Mesh::Mesh
    BINDING_MODULE(mesh, m) { m.add(); } // @ function BINDING_MODULE
    VENDOR_END_NAMESPACE`,

  'Qt, Unreal, MFC, COM and wxWidgets': `
    class Dial : public QWidget { // @ class Dial
      Q_OBJECT
      Q_PROPERTY(int value READ value WRITE setValue)
      Q_DISABLE_COPY(Dial)
     public Q_SLOTS:
      void setValue(int) Q_DECL_OVERRIDE; // @ function Dial::setValue
     Q_SIGNALS:
      void moved(); // @ function Dial::moved
    };
    UCLASS(Blueprintable, meta = (DisplayName = "Door"))
    class GAME_API ADoor : public AActor { // @ class ADoor
      GENERATED_BODY()
      UPROPERTY(EditAnywhere, Category = "Door")
      FVector Hinge; // @ variable ADoor::Hinge
      UFUNCTION(BlueprintCallable)
      FORCEINLINE bool IsOpen() const { return true; } // @ function ADoor::IsOpen
    };
    class CView : public CWnd { // @ class CView
      DECLARE_MESSAGE_MAP()
      afx_msg void OnPaint(); // @ function CView::OnPaint
      STDMETHOD(Clone)(IUnknown** copy) PURE; // @ function CView::Clone
      STDMETHOD_(ULONG, AddRef)() { return 1; } // @ function CView::AddRef
      wxDECLARE_EVENT_TABLE();
    };
    BEGIN_MESSAGE_MAP(CView, CWnd)
      ON_WM_PAINT()
    END_MESSAGE_MAP()
    wxIMPLEMENT_APP(App); // @ function wxGetApp
    void CView::OnPaint() {} // @ function CView::OnPaint`,

  'test cases': `
    INSTANTIATE_TEST_SUITE_P(All, Sizes, testing::Values(1, 2));
    TEST_P(Sizes, Grow) {} // @ test Sizes.Grow
    TYPED_TEST(Lists, Clear) {} // @ test Lists.Clear
    TEST_CASE("a \\"quoted\\" name", "[tag]") { SECTION("part") { CHECK(true); } } // @ test a "quoted" name
    TEST_CASE_METHOD(Fixture<int>, "with a fixture") {} // @ test with a fixture
    TEST_SUITE("suite") { TEST_CASE("inside" * doctest::skip()) {} } // @ test inside
    BOOST_AUTO_TEST_SUITE(maths)
    BOOST_FIXTURE_TEST_CASE(adds, Numbers) {} // @ test maths::adds
    BOOST_AUTO_TEST_SUITE_END()
    FLAKY_TEST(Net, Retries) {} // @ test Net.Retries
    struct MockClock { MOCK_METHOD(int, now, (), (const, override)); }; // @ struct MockClock, function MockClock::now`,

  CUDA: `
    __constant__ float weights[4]; // @ variable weights
    template <int N> __global__ void __launch_bounds__(256) scale(float* __restrict__ x) { __shared__ float s[N]; } // @ function scale
    __host__ __device__ inline float square(float x) { return x * x; } // @ function square`,

  'a header in C, with keywords of C++ as names': `
    struct node { int class; struct node *new; char *namespace; }; // @ struct node, variable node::class, variable node::new, variable node::namespace
    static inline int kind(struct node *template) { return template->class; } // @ function kind`,

  C: {
    'old.c': `
      typedef struct { int private; } box; // @ variable private, alias box
      int delete(box *restrict this) { return this->private; } // @ function delete
      static char *copy(to, from, n) char *to, *from; register n; { return to; } // @ function copy
      main(argc, argv) // @ function main
        int argc;
        char **argv;
      { return 0; }`,
  },

  'a missing semicolon': `
    struct A { // @ struct A
      int x // @ variable A::x, gap
      int y; // @ variable A::y
      void f() // @ function A::f, gap
      void g(); // @ function A::g
    } // @ gap
    int limit = 3 // @ variable limit, gap
    void after() {} // @ function after`,

  'a missing brace': `
namespace n {
void open() { // @ function n::open
  if (ready) { // @ gap
    go();
}
struct Next {}; // @ struct n::Next
}
void last() {} // @ function last`,

  'a brace too many': `
namespace n {
void one() { // @ function n::one
  go();
  } // @ gap
}
void two() {} // @ function n::two
}`,

  'a broken declaration': `
    struct Before {}; // @ struct Before
    void broken(int a, { call(); } // @ function broken, gap
    @@ not C++ at all; // @ gap
    void statement() { first(); 1 +* / 2; second(); } // @ function statement, gap
    struct After {}; // @ struct After`,
};

for (const [name, source] of Object.entries(SOURCES)) test(name, () => void check(source));

test('types are read as they are written', () => {
  const TYPES = {
    'long unsigned int const* x;': 'pointer(const(unsigned long))',
    'const ::a::B<int, 3>& x;': 'lvalue(const(::a::B<int, value>))',
    'char* const x[2];': 'array(const(pointer(char)))',
    'void (*x)(int, ...);': 'pointer(function(int) void)',
    'std::function<int(const T&)> x;': 'std::function<function(lvalue(const(T))) int>',
    'int Point::*x;': 'member-pointer(int)',
    'typename T::template Rebind<U>::type x;': 'T::Rebind<U>::type',
    'VENDOR_API HANDLE VENDOR_CALL x;': 'HANDLE',
    'using x = R(Args...);': 'function(pack(Args)) R',
    'using x = Traits<int (C::*)(char)>;': 'Traits<pointer(function(char) int)>',
  };
  for (const [source, type] of Object.entries(TYPES)) {
    const { declarations, gaps } = factsOf(source);
    assert.deepEqual([spellType(declarations[0].type), gaps], [type, []], source);
  }
});

test('a function has its signature, lines, parameters and traits', () => {
  const [, draw] = factsOf(`struct S {
    template <class T = Pen<int>>
    [[nodiscard]] virtual auto draw(const T& pen = {}, int* = nullptr, /* all */ ...)
        const && -> Shape* override {
    }
  };`).declarations;
  assert.equal(draw.signature, 'virtual auto draw(const T& pen = {}, int* = nullptr, ...) const && -> Shape* override');
  assert.deepEqual([draw.startLine, draw.line, draw.endLine], [2, 3, 5]);
  assert.deepEqual(
    draw.parameters.map(({ name, type, default: value }) => [name, spellType(type), value.kind]),
    [
      ['pen', 'lvalue(const(T))', 'list'],
      [undefined, 'pointer(int)', 'literal'],
    ],
  );
  assert.deepEqual([spellType(draw.returns), spellType(draw.templates[0][0].default)], ['pointer(Shape)', 'Pen<int>']);
  assert.deepEqual(
    [draw.virtual, draw.override, draw.const, draw.reference, draw.variadic],
    [true, true, true, '&&', true],
  );
});

test('a constrained auto is a template parameter, and `this` marks an explicit object', () => {
  const [, add] = factsOf('struct S { void add(this S& self, const std::integral auto& n); };').declarations;
  assert.equal(add.parameters[0].explicitObject, true);
  assert.equal(spellType(add.parameters[1].type), `lvalue(const(${add.templates[0][0].name}))`);
  assert.equal(spellType(add.templates[0][0].type), 'std::integral');
});

test('a module names itself and its imports', () => {
  const source = `module;
    #include <cmath>
    export module shop.till:sums;
    import :prices;
    export import shop.stock;
    import <vector>;
    export { int total(); } // @ function total
    export template <class T> struct Sum {}; // @ struct Sum
    module :private;`;
  check(source);
  const { includes } = factsOf(source);
  assert.deepEqual(scanSource(source).modules, { own: 'shop.till:sums', imported: ['shop.till:prices', 'shop.stock'] });
  assert.deepEqual(
    includes.map(({ path }) => path),
    ['cmath', 'vector'],
  );
});

/** Valid statements that the grammar alone doesn't take. Each calls `f`, and some `g`. */
const STATEMENTS = [
  'emit f(g());',
  'foreach (const Item& item, f()) g(item);',
  'Q_UNUSED(f()) g();',
  'invoke.f(Q_ARG(unsigned int, g()));',
  'EXPECT_NO_THROW(Parser parser = f(); g());',
  'f<<<grid, block>>>(g());',
  'f((object->*member)(), (value.*(g()))());',
  'const Item& item(f().next ? a : g());',
  'auto* all = new const Item*[f()]; delete[] (g());',
  'x = f() ? 1 : throw g();',
  'f(typeid(const Item*).name(), unsigned(g()));',
  'if consteval { f(); } else { g(); }',
  'switch (f()) case 0: default: g();',
  'x = ok ? (y = f(), g()) : 0;',
  'if (f() < limit && low > (g())) {}',
  'x = f<Box<int>>(bits >> g());',
  'typename T::template Inner<int>(f()).~Inner<int>();',
  'f("%" PRIu64 "\\n", R"x()")x" TRAILER);',
  'asm volatile("nop" ::: "memory"); f();',
  'do f(); while (not g());',
  `Entry table[] = { ${'{1, "one"}, '.repeat(100)} {2, f()} };`,
  `if (a) {} ${'else if (a) {} '.repeat(1000)} else f();`,
];

test('statements that the grammar lacks keep their calls', () => {
  for (const statement of STATEMENTS) {
    const { declarations, gaps } = factsOf(`void run() { ${statement} }`);
    const calls = callsIn(declarations[0].body).filter((name) => name.length === 1);
    assert.deepEqual([calls, gaps], [statement.includes('g(') ? ['f', 'g'] : ['f'], []], statement.slice(0, 80));
  }
});

test('operator functions and literal operators are called by name', () => {
  const [{ body }] = factsOf('void run() { a.operator [ ] (1); operator+(a, b); wait(10ms, "x"_id); }').declarations;
  assert.deepEqual(callsIn(body), ['operator""_id', 'operator""ms', 'operator+', 'operator[]', 'wait']);
});

test('a broken statement loses no other', () => {
  const { declarations } = factsOf('void run() { if (a) { first(); x = (1 +; second(); } third(); }');
  assert.deepEqual(callsIn(declarations[0].body), ['first', 'second', 'third']);
});
