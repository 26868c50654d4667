import { test } from 'node:test';
import { check } from './check.js';

const CASES = {
  'an inner name hides an outer one, and a qualified name reaches it': `
    void ping() {} // =global
    namespace net { void ping() {} // =net
      namespace tcp { void ping(int) {} // =tcp
        void run() {
          ping(1); // >tcp
          net::ping(); // >net
          ::ping(); // >global
    } } }
    namespace net::udp { void run() { ping(); } } // >net`,

  'what is declared further down is not seen': `
    void put(long) {} // =long
    void early() { put(1); } // >long
    void put(int) {} // =int
    void late() { put(1); } // >int`,

  'inline namespaces are looked through, also when reopened without the keyword': {
    'config.h': `namespace lib { inline namespace v2 {} }`,
    'lib.h': `#include "config.h"
      namespace lib { namespace v2 {
        inline void open() {} // =new
      } namespace v1 {
        inline void open() {} // =old
      } }`,
    'main.cpp': `#include "lib.h"
      void run() {
        lib::open(); // >new
        lib::v2::open(); // >new
        lib::v1::open(); // >old
      }`,
  },

  'using-declarations, using-directives and namespace aliases': `
    namespace a { void one() {} // =one
      namespace b { void two() {} } // =two
      using namespace b; }
    namespace c { void three() {} } // =three
    namespace d { void four() {} } // =four
    namespace e { using c::three; }
    namespace short_name = a::b;
    void run() {
      using namespace a;
      using d::four;
      namespace local = e;
      one(); two(); // >one >two
      a::two(); short_name::two(); // >two
      local::three(); four(); // >three >four
    }`,

  'a using-directive puts names in the namespace that holds both': `
    namespace other { void tick() {} }
    namespace own { void tick() {} // =own
      namespace inner { using namespace other;
        void run() { tick(); } } } // >own`,

  'static functions and unnamed namespaces of two files stay apart': {
    'a.cpp': `static int step() { return 1; } // =stepA
      namespace { struct Impl { void go() {} }; } // =goA
      void a() { step(); Impl().go(); } // >stepA >goA`,
    'b.cpp': `static int step();
      namespace { struct Impl { void go(); }; }
      void b() { step(); Impl().go(); } // >stepB >goB
      int step() { return 2; } // =stepB
      void Impl::go() {} // =goB`,
    'c.cpp': `#include <vendor.h>
      void c() { step(); }`,
  },

  'a file means what it includes': {
    'a/util.h': `inline void log(int) {} // =a`,
    'b/util.h': `inline void log(long) {} // =b`,
    'all.h': `#include "b/util.h"`,
    'main.cpp': `#include "all.h"
      void run() { log(1); } // >b`,
    'part.inl': `void part() { helper(); } // >helper?`,
    'whole.cpp': `static void helper() {} // =helper
      #include "part.inl"`,
  },

  'a declaration leads to its definition, however that is spelled': {
    'box.h': `#include <string>
      namespace geo { struct Size {}; using Count = unsigned;
      struct Box { void fit(Size, Count = 1); void fit(const std::string& name); static Box make(); };
      void pack(const Box&); void pack(Box*); }`,
    'box.cpp': `#include "box.h"
      using namespace geo;
      using std::string;
      void Box::fit(const geo::Size size, unsigned int count) {} // =size
      void geo::Box::fit(string const& text) {} // =name
      Box Box::make() { return {}; } // =make
      void geo::pack(Box* box) {} // =pointer
      namespace geo { void pack(Box const& box) {} } // =reference`,
    'main.cpp': `#include "box.h"
      void run(geo::Box box) {
        box.fit(geo::Size()); // >size
        box.fit("lid"); // >name
        pack(&box); // >pointer
        pack(geo::Box::make()); // >reference >make
      }`,
  },

  'a class that is only declared leads to its definition': {
    'car.h': `class Engine; struct Car { Engine* engine; struct Impl; Impl* impl; void go(); };`,
    'engine.h': `class Engine { public: void start() {} }; // =start`,
    'car.cpp': `#include "car.h"
      #include "engine.h"
      struct Car::Impl { void turn(); };
      void Car::Impl::turn() {} // =turn
      void Car::go() { engine->start(); impl->turn(); } // >start >turn`,
  },

  'members are inherited, hidden, and brought back by using': `
    struct Top { // =Top
      void put(int) {} // =int
      void top() {} }; // =top
    struct Side { void side() {} }; // =side
    struct Hides : Top { // :Top
      void put(double) {} }; // =double
    struct Keeps : Top, Side { using Top::put; // :Top :side
      void put(const char*) {} // =text
      void run() { top(); side(); } }; // >top >side
    void run(Hides h, Keeps k) {
      h.put(1); // >double
      h.Top::put(1); // >int
      k.put(1); // >int
      k.put(""); // >text
    }`,

  'argument-dependent lookup, through bases, template arguments and friends': `
    #include <vector>
    namespace geo { struct Point { // =Point
        friend void show(Point) {} }; // =show
      enum Axis { X };
      void draw(const Point&) {} // =draw
      void flip(Axis) {} // =flip
      void all(const std::vector<Point>&) {} } // =all
    struct Pixel : geo::Point {}; // :Point
    void run(Pixel p, std::vector<geo::Point> points) {
      draw(p); show(p); // >draw >show
      flip(geo::X); all(points); // >flip >all
    }`,

  'variables hide functions, and a C library function is not the namesake of the tree': `
    #include <unistd.h>
    struct File {};
    void close(File&) {}
    void done() {}
    void run(void (*done)(), int fd) { done(); close(fd); }`,

  'a call means the variant of its own branch, and else that of a default build': `
    #ifdef _WIN32
    void pause() {} // =windows
    void idle() { pause(); } // >windows
    #else
    void pause() {} // =posix
    #endif
    void run() { pause(); } // >posix`,

  'a local class, an unnamed union and a C struct': `
    struct Part { void fit() {} }; // =fit
    typedef struct node { Part part; union { Part* left; int leaf; }; } node_t;
    typedef struct { Part part; } Plain;
    void run(struct node* a, node_t* b, Plain c) {
      struct Local { Part part; } local;
      a->part.fit(); // >fit
      b->left->fit(); // >fit
      c.part.fit(); // >fit
      local.part.fit(); // >fit
    }`,

  'a test sees the members of its fixture': `
    #include <gtest/gtest.h>
    int level() { return 0; } // =free
    struct Tank : testing::Test { // :testing::Test
      int level() { return 1; } }; // =member
    TEST_F(Tank, Fills) { EXPECT_EQ(level(), 1); } // >member
    TEST(Tanks, Empty) { EXPECT_EQ(level(), 0); } // >free`,

  'references to types, fields, enumerators, aliases, variables, macros and namespaces': `
    #define LIMIT 8 // =LIMIT
    namespace shop { // =shop
    enum Color {
      Red }; // =Red
    struct Item { // =Item
      int price; }; // =price
    struct Other { int price; int Red; };
    using Stock = Item*; // =Stock @Item
    extern int total;
    }
    int shop::total = LIMIT; // =total @shop @LIMIT
    struct Gift : shop::Item { // :Item @shop @Item
      Gift() { price = shop::Red; } }; // @price @shop @Red
    using namespace shop; // @shop
    int run(Stock stock, Other other) { // @Stock
      int price = other.price + other.Red;
      Item item{.price = Color::Red}; // @Item @price @Red
      total += stock->price; // @total @price
      return sizeof(Item) + price; // @Item
    }`,

  'taking the address of a function refers to it, and is no call': `
    void tick() {} // =tick
    void every(void (*)()) {} // =every
    void run() { every(&tick); } // >every @tick`,
};

for (const [title, sources] of Object.entries(CASES)) test(title, () => check(sources));
