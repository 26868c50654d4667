import assert from 'node:assert/strict';
import { test } from 'node:test';
import { check, withProgram } from './check.js';

const CASES = {
  'a base is the class that an alias, a trait or a specialization names': `
    #include <exception>
    #include <type_traits>
    namespace a { struct Base {}; } // =a
    namespace b { struct Base {}; // =b
      struct Near : Base {}; } // :b
    using Alias = a::Base;
    struct ByAlias : Alias, std::exception {}; // :a :std::exception
    struct ByTrait : std::conditional_t<(1 > 2), a::Base, b::Base> {}; // :b
    template <class T> struct Box {}; // =box
    template <class T> struct Box<T*> : Box<int> {}; // =pointer :box
    struct Boxed : Box<char*> {}; // :pointer
    template <class T> struct Mixin : T {}; // :T`,

  'a method overrides the nearest one with its parameters along each path': `
    struct A { // =A
      virtual void f(int); // =af
      virtual void f(int) const; // =constF
      virtual void g() = 0; // =ag
      void plain(); };
    struct Other { // =Other
      virtual void g(); }; // =og
    using Number = int;
    struct B : A { // =B :A
      void f(Number); // =bf ^af
      void f(long);
      void plain(); };
    struct C : B, Other { // :B :Other
      void f(const int) final; // ^bf
      void f(int) const; // ^constF
      void g(); }; // ^ag ^og`,

  'overriding reaches through templates and out-of-line definitions': `
    template <class T> struct Sink { // =Sink
      virtual ~Sink(); // =end
      virtual void put(const T&); // =one
      virtual void put(T*); }; // =many
    struct Text : Sink<char> { ~Text(); void put(char*) override; }; // :Sink
    Text::~Text() {} // ^end
    void Text::put(char*) {} // ^many`,

  'a virtual call has its static target, and a qualified one is not dispatched': `
    struct A { // =A
      virtual void f() {} }; // =a
    struct B : A { // :A
      void f() override { A::f(); } }; // =b ^a >a
    void run(A& a, B* b) {
      a.f(); // >a!
      b->f(); // >b!
    }`,
};

for (const [title, sources] of Object.entries(CASES)) test(title, () => check(sources));

const SHAPES = `
  #include <memory>
  struct Shape { virtual ~Shape(); virtual int area() = 0; };
  struct Round : Shape {};
  struct Disc : Round { Disc(int) {} ~Disc() {} int area() override; };
  struct Ring : Disc { int area() override { return Disc::area(); } };
  int total(Shape& shape) { return shape.area(); }
  auto make() { return std::make_unique<Disc>(1); }`;

const names = (symbols) => symbols.map(({ qualifiedName }) => qualifiedName);

test('overriders are found at any depth, and their callers include those that dispatch', () =>
  withProgram(SHAPES, (semantics) => {
    assert.deepEqual(names(semantics.overriders(semantics.find('Shape::area')[0])), ['Disc::area', 'Ring::area']);
    const callers = semantics.callers(semantics.find('Disc::area')[0]);
    assert.deepEqual(
      callers.map(({ symbol, through }) => [symbol.qualifiedName, through?.qualifiedName]),
      [
        ['Ring::area', undefined],
        ['total', 'Shape::area'],
      ],
    );
  }));

test('a destructor overrides the one that the compiler declares for its base', () =>
  withProgram(SHAPES, (semantics) => {
    assert.deepEqual(names(semantics.overrides(semantics.find('~Disc')[0])), ['Round::~Round']);
    assert.deepEqual(names(semantics.overriders(semantics.find('~Shape')[0])), ['Disc::~Disc']);
  }));

test('whoever uses make_unique is among the callers of the constructor', () =>
  withProgram(SHAPES, (semantics) => {
    assert.deepEqual(names(semantics.callers(semantics.find('Disc::Disc')[0]).map(({ symbol }) => symbol)), ['make']);
  }));
