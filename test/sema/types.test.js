import { test } from 'node:test';
import { check } from './check.js';

/** Two classes with one method's name, so that only the right type finds the right method. */
const PETS = `
  struct Cat { void feed() const {} }; // =cat
  struct Dog { void feed() const {} }; // =dog`;

const CASES = {
  'locals, parameters, fields, globals, arrays and casts': `${PETS}
    Dog stray;
    struct Home { Cat cats[2]; Dog* dog;
      void run(Cat& guest, void* any) {
        cats[1].feed(); // >cat
        (*this->dog).feed(); // >dog
        { Dog guest; guest.feed(); } // >dog
        guest.feed(); // >cat
        stray.feed(); // >dog
        static_cast<Cat*>(any)->feed(); // >cat
        ((Dog*)any + 1)->feed(); // >dog
        (any ? &guest : nullptr)->feed(); // >cat
      } };`,

  'auto, decltype, deduced returns and lambdas': `${PETS}
    struct Shop { Cat* cat; Dog dog; };
    auto pick(Shop& s) { return s.cat; } // =pick
    auto other(Shop& s) -> decltype(s.dog); // =other
    void run(Shop shop) {
      auto* a = pick(shop); // >pick
      a->feed(); // >cat
      other(shop).feed(); // >other >dog
      auto& [cat, dog] = shop;
      cat->feed(); // >cat
      decltype(shop.dog) b; b.feed(); // >dog
      auto get = [&, own = a](Dog d) {
        d.feed(); // >dog
        return own; };
      get(b)->feed(); // >cat
      if (auto c = new Dog) c->feed(); // >dog
    }`,

  'smart pointers and wrappers of the standard library': `
    #include <functional>
    #include <memory>
    #include <optional>
    #include <tuple>
    #include <variant>
    ${PETS}
    void run(std::unique_ptr<Cat> a, std::weak_ptr<Dog> b, std::optional<Cat> c, std::function<Dog(int)> d,
             std::tuple<Cat, Dog> e, std::variant<Cat, Dog> f, std::reference_wrapper<Cat> g) {
      a->feed(); // >cat
      std::move(a).get()->feed(); // >cat
      b.lock()->feed(); // >dog
      c.value().feed(); // >cat
      d(1).feed(); // >dog
      std::get<1>(e).feed(); // >dog
      std::get<Cat>(f).feed(); // >cat
      g.get().feed(); // >cat
      std::make_shared<Dog>()->feed(); // >dog
    }`,

  'containers, iterators and algorithms of the standard library': `
    #include <algorithm>
    #include <map>
    #include <memory>
    #include <string>
    #include <vector>
    ${PETS}
    struct Bag { int size() const { return 0; } };
    using namespace std;
    void run(vector<unique_ptr<Cat>>& cats, const map<string, vector<Dog>>& dogs) {
      for (auto& cat : cats) cat->feed(); // >cat
      for (const auto& [name, pack] : dogs) pack.back().feed(); // >dog
      dogs.find("a")->second[0].feed(); // >dog
      for (map<string, vector<Dog>>::const_iterator it = dogs.begin(); it != dogs.end(); ++it)
        (*it).second.at(0).feed(); // >dog
      (*find(cats.begin(), cats.end(), nullptr))->feed(); // >cat
      cats.size(); dogs.begin()->first.substr(1).size();
    }`,

  "other libraries' pointers and containers are taken to be like the standard's": `
    #include <QtCore>
    ${PETS}
    void run(QScopedPointer<Cat> a, QList<Dog*> b, QHash<QString, Cat> c, boost::optional<Dog> d, QObject* e) {
      a->feed(); // >cat
      for (auto dog : b) dog->feed(); // >dog
      c.value("").feed(); // >cat
      d->feed(); // >dog
      e->feed();
    }
    void cast(QObject* e) { qobject_cast<Dog*>(e)->feed(); } // >dog?`,

  'template arguments are substituted in members, bases, aliases and defaults': `${PETS}
    template <class T, class U = Dog> struct Pen;
    template <class T, class U> struct Pen { // =Pen
      using Second = U;
      struct Gate { T* keeper; };
      T first; Gate gate; };
    template <class T> using Ref = typename Pen<T>::Second&;
    struct Yard : Pen<Cat> {}; // :Pen
    template <class T> T& only(Pen<T>&); // =only
    template <class T> T make(); // =make
    void run(Yard yard, Ref<Cat> ref) {
      yard.first.feed(); // >cat
      yard.gate.keeper->feed(); // >cat
      ref.feed(); // >dog
      only(yard).feed(); // >only >cat
      make<Dog>().feed(); // >make >dog
    }`,

  'a specialization for volatile types does not take the others': `${PETS}
    template <class T> struct Pick { using type = Cat; };
    template <class T> struct Pick<volatile T> { using type = Dog; };
    void run(Pick<int>::type pet) {
      pet.feed(); // >cat
    }`,

  'the thread library of POSIX is taken to be there': `${PETS}
    #ifdef _POSIX_THREADS
    typedef Cat Pet;
    #else
    typedef Dog Pet;
    #endif
    void run(Pet pet) {
      pet.feed(); // >cat
    }`,

  'the specialization for the arguments is chosen, with its out-of-line members': `
    #include <type_traits>
    template <class T, class = void> struct Codec { static void put(); };
    template <class T> struct Codec<T*> { static void put(); };
    template <> struct Codec<char*> { static void put(); };
    template <class T> struct Codec<T, std::void_t<typename T::Tag>> { static void put(); };
    template <class A, class B> void Codec<A, B>::put() {} // =primary
    template <class P> void Codec<P*>::put() {} // =pointer
    void Codec<char*>::put() {} // =text
    template <class T> void Codec<T, std::void_t<typename T::Tag>>::put() {} // =tagged
    struct Plain {}; struct Tagged { using Tag = int; };
    void run() {
      Codec<Plain>::put(); // >primary
      Codec<int*>::put(); // >pointer
      Codec<char*>::put(); // >text
      Codec<Tagged>::put(); // >tagged
    }`,

  'a dependent base is looked into, and CRTP gives the derived class back': `
    template <class D> struct Shape { // =Shape
      D& self() { return static_cast<D&>(*this); } // =self
      void draw() { self().paint(); } }; // =draw >self >paint??
    template <class T> struct Ring : Shape<Ring<T>> { // :Shape
      void paint() {} // =paint
      void run() { this->draw(); } }; // >draw
    void run(Ring<int> ring) { ring.self().spin(); } // >self
    void show(Ring<int> ring) { ring.self().paint(); } // >self >paint`,

  'class template arguments are deduced from a constructor': `${PETS}
    template <class T> struct Leash {
      Leash(T& pet) : pet(pet) {} // =leash
      T& pet; };
    void run(Dog dog) {
      Leash leash(dog); // >leash
      leash.pet.feed(); // >dog
    }`,

  'a name that many classes have is not guessed at': `
    struct A { void go(); }; struct B { void go(); }; struct C { void go(); }; struct D { void go(); };
    template <class T> void run(T t) { t.go(); t.size(); }`,

  'templates and aliases without end do not stop the rest': `
    template <class T> struct Grow : Grow<Grow<T>> {}; // =Grow :Grow
    template <int N> struct Count { using type = typename Count<N + 1>::type; };
    using Ring = Round; using Round = Ring;
    struct Own : Own {}; // =Own :Own
    auto loop() { return loop(); } // =loop >loop
    void end() {} // =end
    void run(Grow<int> a, Count<0>::type b, Ring c, Own d) { a.x(); b.x(); c.x(); d.x(); loop().x(); end(); } // >loop >end`,
};

for (const [title, sources] of Object.entries(CASES)) test(title, () => check(sources));
