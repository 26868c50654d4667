import { test } from 'node:test';
import { check } from './check.js';

const CASES = {
  'by count, defaults and the ellipsis': `
    void f() {} // =none
    void f(int, int = 0) {} // =two
    void f(const char*, ...) {} // =many
    void run() {
      f(); // >none
      f(1); // >two
      f("", 1, 2); // >many
    }`,

  'an exact match beats a promotion, which beats a conversion': `
    #include <cstdint>
    #include <string>
    enum Plain { A }; enum class Scoped { B };
    void f(int) {} // =int
    void f(double) {} // =double
    void f(std::uint64_t) {} // =wide
    void f(bool) {} // =bool
    void f(Scoped) {} // =scoped
    void f(const std::string&) {} // =string
    void run(short s, std::string text, Plain* p) {
      f(s); f(A); f('a'); f(s + s); // >int
      f(1.f); f(s * 2.0); // >double
      f(text.size()); f(sizeof s); f(1ul); // >wide
      f(p); f("a"); f(s < 1); // >bool
      f(Scoped::B); // >scoped
      f(text + "a"); // >string
    }`,

  'the nearest base, and a null pointer': `
    struct A {}; // =A
    struct B : A {}; // =B :A
    struct C : B {}; // :B
    void f(A*) {} // =a
    void f(B*) {} // =b
    void f(void*) {} // =void
    void f(decltype(nullptr)) {} // =null
    void run(C c, A a, int i) {
      f(&c); // >b
      f(&a); // >a
      f(&i); // >void
      f(nullptr); // >null
    }`,

  'const, mutable and value categories': `
    #include <utility>
    struct S {
      void at() {} // =at
      void at() const {} // =constAt
      void take() & {} // =left
      void take() && {} }; // =right
    void f(S&) {} // =ref
    void f(const S&) {} // =constRef
    void f(S&&) {} // =move
    struct Owner { S plain; mutable S cache; S* pointer;
      void look() const {
        plain.at(); f(plain); // >constAt >constRef
        cache.at(); pointer->at(); // >at
      }
      void change() {
        plain.take(); f(plain); // >left >ref
        S().take(); f(std::move(plain)); // >right >move
      } };`,

  'a function beats a template, and the more specialized template the other': `
    #include <vector>
    template <class T> void f(const T&) {} // =any
    template <class T> void f(T*) {} // =pointer
    template <class T> void f(const std::vector<T>&) {} // =vector
    template <class T, class... R> void f(T, T, R...) {} // =pack
    template <> void f<char>(const char&) {} // =char
    void f(int) {} // =int
    void run(int i, std::vector<int> v) {
      f(i); // >int
      f(1L); // >any
      f(&i); // >pointer
      f(v); // >vector
      f(1, 2, 3.0); // >pack
      f('c'); // >char
    }`,

  'enable_if, expression SFINAE and tags': `
    #include <type_traits>
    template <class T, std::enable_if_t<std::is_integral<T>::value, int> = 0> void f(T) {} // =integral
    template <class T> typename std::enable_if<!std::is_integral_v<T>>::type f(T) {} // =other
    template <class T> auto g(T t, int) -> decltype(t.inner, void()) {} // =has
    template <class T> void g(T, long) {} // =lacks
    void h(std::true_type) {} // =yes
    void h(std::false_type) {} // =no
    struct With { int inner; }; struct Without {};
    void run() {
      f(1); g(With(), 0); h(std::is_class<With>()); // >integral >has >yes
      f(1.0); g(Without(), 0); h(std::is_class<int>{}); // >other >lacks >no
    }`,

  'concepts and requires clauses, the more constrained first': `
    #include <concepts>
    template <class T> concept Sized = requires(T t) { t.count; };
    template <class T> concept Indexed = Sized<T> && requires { typename T::Index; };
    template <class T> void f(T) {} // =any
    template <Sized T> void f(T) {} // =sized
    template <class T> requires Indexed<T> void f(T) {} // =indexed
    template <class T> void f(T) requires std::floating_point<T> {} // =floating
    struct A { int count; }; struct B { int count; using Index = int; };
    void run() {
      f(1); // >any
      f(A()); // >sized
      f(B()); // >indexed
      f(1.0); // >floating
    }`,

  'an argument of unknown type leaves the choice open': `
    void f(int) {} // =int
    void f(const char*) {}
    void g(int) {} // =only
    void run() {
      f(outside()); // >int?
      g(outside()); // >only
    }`,

  'operators are calls, and built-in ones are not': `
    #include <ostream>
    namespace geo { struct V { int x;
      V operator+(V) const; // =plus
      V operator-() const; // =negate
      V& operator++(); // =before
      V operator++(int); // =after
      int operator[](int) const; // =index
      int operator()(int) const; // =call
      bool operator==(const V&) const; }; // =equal
    V operator*(int, V); // =scale
    enum Flag { A, B };
    Flag operator|(Flag, Flag); // =or
    std::ostream& operator<<(std::ostream&, const V&); } // =print
    struct Ptr { geo::V* operator->(); }; // =arrow
    void run(geo::V a, Ptr p, std::ostream& out) {
      -(a + 2 * a); // >plus >negate >scale
      ++a; // >before
      a++; // >after
      a[1] + a(2) * p->x; // >index >call >arrow
      a != a; // >equal
      geo::A | geo::B; // >or
      geo::A | 1; a.x + 1; out << a.x << "a";
      out << 1 << a; // >print
    }`,

  'constructing an object calls its constructor': `
    #include <initializer_list>
    struct P { // =P
      P() {} // =empty
      P(int, int) {} // =two
      explicit P(const char*) : P(0, 0) {} // =text >two
      P(const P&) {} // =copy
      P(std::initializer_list<double>) {} }; // =list
    struct Q : P { using P::P; P own; // :P
      Q(bool) : P("a"), // >text
        own(1, 2) {} }; // >two
    P global; // >empty
    P run(P* pointer, P& reference) {
      P a; // >empty
      P b(1, 2); // >two
      P c{1.0, 2.0}; // >list
      P d = a; // >copy
      auto e = P("e"); // >text
      new P(1, 2); // >two
      Q q(1, 2); // >two
      P& f = reference; P* g = pointer;
      return a;
    }`,

  'implicit conversions call constructors and conversion functions': `
    struct Name { Name(const char*) {} }; // =name
    struct Handle {
      explicit operator bool() const; // =bool
      operator const char*() const; }; // =text
    void greet(const Name&) {} // =greet
    Name run(Handle h) {
      greet("a"); // >greet >name
      if (h) {} // >bool
      const char* text = h; // >text
      return "b"; // >name
    }`,
};

for (const [title, sources] of Object.entries(CASES)) test(title, () => check(sources));
