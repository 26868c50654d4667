import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkReferences, withProgram } from './check.js';

const CASES = {
  'arguments that a macro drops are resolved with the variables around them': `
    #define LOG(...) ((void)0)
    struct Disk { int size() const; }; // =disk
    struct Tape { int size() const; }; // =tape
    int limit; // =limit
    void run(Disk& device, Tape* tapes) {
      LOG("a" << device.size()); // @disk
      LOG("%d", tapes[0].size(), limit); // @tape @limit
      { Tape device; int limit = 0;
        LOG(device.size() + limit); } // @tape
      LOG(device.size(), limit); // @disk @limit
      auto each = [](Tape& device) { LOG(static_cast<Disk&>(device).size()); // @disk
        LOG(device.size()); }; // @tape
    }`,

  'arguments of macros from outside the tree, but not the name of a test': `
    namespace app { struct Ticket { int number; }; // =Ticket
    FOREIGN_LIST_HEAD(Tickets, Ticket); } // @Ticket
    Q_DECLARE_METATYPE(app::Ticket) // @Ticket
    using namespace app;
    TEST(Ticket, IsEmpty) {
      EXPECT_THROW(Ticket ticket(1), Error); // @Ticket
    }`,

  'the line of a #define means what its expansions mean, or what it can by itself': `
    struct Job { void stop(); }; // =job
    struct Clock { void stop(); }; // =clock
    namespace log { void flush(); } // =flush
    #define STOP_BOTH(a, b) a.stop(); /* // @job  */ \\
      b.stop() // @clock
    #define UNUSED_FLUSH log::flush() // @flush
    #define UNUSED_STOP(x) x.stop() // @job?? @clock??
    #define SHADOWS(stop) stop()
    #define DECLARES() { bool stop = true; use(stop); }
    void run(Job job, Clock clock) {
      STOP_BOTH(job, clock); // @job @clock
    }`,

  'a macro is used where it is passed to an X-macro, tested or undefined': `
    #define COLORS(X) X(red) X(green)
    #define AS_ENUM(name) name, // =AS_ENUM
    enum Color { COLORS(AS_ENUM) }; // @AS_ENUM
    #ifdef AS_ENUM // @AS_ENUM
    #undef AS_ENUM // @AS_ENUM
    #endif`,

  'members that an #include inside a class declares': {
    'members.inc': `MEMBER(int, width) // =width`,
    'plan.h': `struct Plan {
      #define MEMBER(Type, name) Type name;
      #include "members.inc"
      #undef MEMBER
      };`,
    'plan.cpp': `#include "plan.h"
      int area(Plan& plan) { return plan.width; } // @width`,
  },

  'expressions outside bodies': `
    constexpr int kBits = 4; // =kBits
    struct Cell { int id; }; // =Cell
    template <class T, int N> struct Grid {};
    static_assert(kBits > 0, "kBits"); // @kBits
    struct Row {
      char name[kBits + 1]; // @kBits
      unsigned flags : kBits; // @kBits
      unsigned : kBits; // @kBits
      alignas(Cell) char storage[8]; // @Cell
      Grid<int, (kBits * 2)> grid; // @kBits
      decltype(Cell::id) last; // @Cell
      void clear() noexcept(kBits > 2); // @kBits
      void (*callback)(int kBits);
      friend Cell; // @Cell
    };
    enum class Wide : decltype(kBits) { one }; // @kBits
    template struct Grid<Cell, kBits>; // @Cell @kBits
    extern template struct Grid<Cell, 1>; // @Cell`,

  'designators take their class from a return, a parameter, a container or an outer list': `
    struct Retry { int limit; }; // =retry
    struct Quota { int limit; }; // =quota
    struct Options { Retry retry; Quota quotas[2]; };
    void apply(const Retry&);
    void apply(Options);
    Quota none() { return {.limit = 0}; } // @quota=
    void run(std::vector<Quota>& all, Retry& retry) {
      apply({.limit = 1}); // @retry=
      apply({.retry = {.limit = 2}, // @retry=
             .quotas = {{.limit = 3}}}); // @quota=
      all.push_back({.limit = 4}); // @quota=
      std::array<Retry, 1> doubled{{{.limit = 5}}}; // @retry=
      std::map<int, Quota> byId = {{1, {.limit = 6}}}; // @quota=
      retry = {.limit = 7}; // @retry=
      Options options = {.retry.limit = 8}; // @retry=
      foreign({.limit = 9}); // @retry??= @quota??=
    }`,

  'empty braces, offsetof, using-declarations and using enum': `
    void close(int, std::function<void()> done); // =close
    struct Vertex { int color; }; // =color
    enum class Mode { fast }; // =Mode
    namespace text { void trim(); } // =trim
    static_assert(offsetof(Vertex, color) == 0); // @color
    using enum Mode; // @Mode
    int run() {
      using text::trim; // @trim
      using enum Mode; // @Mode
      close(1, {}); // @close
      return offsetof(Vertex, color); // @color
    }`,

  'a class is used by its constructors, its destructor and its friends': `
    class Pipe;
    class Pipe { // =Pipe
      Pipe(int); // @Pipe
      ~Pipe(); // @Pipe
    };
    class Valve { friend class Pipe; }; // @Pipe
    Pipe:: // @Pipe
    ~Pipe() {} // @Pipe
    template <class T> void end(T* p) { p->~T(); }
    void end(void* p) { ((Valve*)p)->~Valve(); }`,

  'a typedef of the same name takes the uses that go through it': `
    struct node { int id; }; // =node
    typedef struct node node; // =alias @node
    node* first; // @alias @node??
    struct node* second; // @node`,

  'the same, where the typedef comes first and is all that a header shows': {
    'api.h': `typedef struct plan plan; // =alias @plan
      void run(plan* p); // @alias @plan??`,
    'plan.cpp': `#include "api.h"
      struct plan { int id; }; // =plan
      void run(plan* p) {} // @alias @plan??`,
  },

  writes: `
    struct Point { int x; };
    void fill(int& out); void show(const int& in);
    struct Shape {
      int count; // =count
      Point corner; // =corner
      Point* shared; // =shared
      std::vector<int> sizes; // =sizes
      Shape(int count) : count(count) {} // @count=
      void edit(Shape& other) {
        count = 1; // @count=
        other.count += 2; // @count=
        --this->count; // @count=
        fill(count); // @count=
        show(count); // @count
        int copy = count; copy = 3; // @count
        corner.x = count; // @corner= @count
        shared->x = 1; // @shared
        shared[0].x = 1; // @shared
        sizes[count] = 0; // @sizes= @count
        sizes.push_back(1); // @sizes=
        sizes.resize(1); // @sizes=
        for (auto it = sizes.begin(); ; ) {} // @sizes
      }
    };`,

  'a template reaches the types that the code passes, through other templates': `
    struct Invoice { static int columns(); int serial; using Key = int; }; // =serial
    struct Receipt { static int columns(); int serial; }; // =unused
    template <class Row> int width(const Row& row) { return row.serial; } // @serial
    template <class T> int table(T& rows) { return width(rows[0]); }
    template <class Row> struct Report {
      int first() { return top.serial; } // @serial
      template <class Out> void print(Out& out);
      Row top;
    };
    template <class T> template <class Out> void Report<T>::print(Out& out) { out << top.serial; } // @serial
    template <class T> using Wrapped = Report<T>;
    int any(auto& row) { return row.serial; } // @serial
    int run(std::vector<Invoice>& rows) { Wrapped<Invoice> report; return table(rows) + any(rows[0]); }`,

  'a template that nothing instantiates, or that gets an unknown type, leaves a guess': `
    struct Invoice { int serial; }; // =invoice
    struct Receipt { int serial; }; // =receipt
    template <class T> int never(T& row) { return row.serial; } // @invoice?? @receipt??
    template <class T> int partly(T& row) { return row.serial; } // @invoice @receipt??
    int run(Invoice& invoice) { return partly(invoice) + partly(*foreign()); }`,

  'a dependent call may reach, by its arguments, a function that the template does not see': `
    void describe(int);
    template <class T> void show(T item) { describe(item); } // @near
    template <class T> void never(T item) { describe(item); } // @near??
    namespace app { struct Job { int id; }; // =id
      template <class Out> void describe(Out& job) { job.id; } // =near @id
    }
    void run(app::Job job) { show(job); }`,

  'types pass through forwarded packs and tags': `
    struct Sink { void close(); }; // =sink
    struct Pipe { void close(); }; // =pipe
    template <class T> void finish(T&& item) { item.close(); } // @sink
    template <class... A> void relay(A&&... args) { finish(std::forward<A>(args)...); }
    template <class T> T* make(std::in_place_type_t<T>);
    void run(Sink sink) { relay(sink); make(std::in_place_type<Pipe>)->close(); } // @pipe`,

  'using enum brings enumerators into a block, a class and a namespace': `
    enum class Mode {
      fast }; // =fast
    namespace other { enum class Speed { fast }; }
    int inBlock() { using enum Mode; return int(fast); } // @fast
    struct Engine { using enum Mode; Mode mode = fast; }; // @fast
    namespace app { using enum Mode; Mode first = fast; } // @fast
    namespace other { using enum Speed; Speed second = fast; }
    Mode third = Engine::fast; // @fast`,

  'init-captures, template lambdas, projections and mocks': `
    struct Job { void cancel(); }; // =job
    struct Timer { void cancel(); }; // =timer
    void run(Job* job, std::list<Timer>& timers, Timer& mock) {
      auto later = [held{job}, &same(*job)] { held->cancel(); // @job
        same.cancel(); }; // @job
      timers.remove_if([]<class T>(T& timer) { return timer.cancel(); }); // @timer
      std::ranges::sort(timers, {}, [](auto& timer) { return timer.cancel(); }); // @timer
      EXPECT_CALL(mock, cancel()).Times(1); // @timer
    }`,

  'a constructor template gets its arguments from those who construct': `
    struct Source { int rate; }; // =rate
    struct Player { template <class T> Player(T& from) : speed(from.rate) {} int speed; }; // @rate
    void run(Source& source) { Player player(source); }`,

  'a deduction guide names its class twice': `
    template <class T> struct Box {}; // =Box
    template <class T> Box(T) // @Box
      -> Box<T>; // @Box`,

  'the members of a specialization are reached by their arguments': `
    template <class T> struct Traits { static const int size = 0; }; // =primary
    template <> struct Traits<char> { static const int size = 1; }; // =special
    template <class T> int sizeOf() { return Traits<T>::size; } // @special
    int run() { return sizeOf<char>(); }`,

  'generic lambdas get their arguments from algorithms, views, std::function and templates': `
    struct Order { int total() const; }; // =order
    struct Basket { int total() const; }; // =basket
    template <class F> void eachBasket(F f) { f(Basket()); }
    void run(std::vector<Order>& orders, std::map<int, Basket>& baskets, std::variant<Order, Basket> either) {
      std::sort(orders.begin(), orders.end(), [](auto& a, auto& b) { return a.total() < b.total(); }); // @order
      std::ranges::find_if(baskets, [](const auto& entry) { return entry.second.total(); }); // @basket
      for (auto& order : orders | std::views::filter([](auto& each) { return each.total(); })) // @order
        order.total(); // @order
      for (auto& basket : baskets | std::views::values) basket.total(); // @basket
      std::function<int(Order&)> stored = [](auto& order) { return order.total(); }; // @order
      eachBasket([](const auto& basket) { basket.total(); }); // @basket
      auto local = [](auto& any) { return any.total(); }; // @order
      local(orders[0]);
      std::visit([](auto& any) { return any.total(); }, either); // @order @basket
    }`,

  'forwarding calls use the constructor': `
    struct Voice {
      Voice(int note, float gain); // =Voice
      Voice(const char* name);
    };
    void run(std::map<int, Voice>& voices) {
      voices.try_emplace(1, 60, 0.5f); // @Voice
      voices.try_emplace(2, "alto");
    }`,

  "Qt's SIGNAL, SLOT and Q_PROPERTY": `
    class Dial : public QObject {
      Q_OBJECT
      Q_PROPERTY(int level
                 READ level // @level
                 NOTIFY moved) // @moved
     public:
      int level() const; // =level
     signals:
      void moved(int); // =moved
     public slots:
      void refresh(); // =dial
    };
    class Lamp : public QObject {
      Lamp(Dial* dial, QObject* any, int refresh) {
        connect(dial, SIGNAL(moved(int)), this, SLOT(refresh())); // @moved @lamp
        connect(dial, SIGNAL(moved(int)), SLOT(refresh())); // @moved @lamp
        QTimer::singleShot(0, dial, SLOT(refresh())); // @dial
        QTimer::singleShot(0, any, SLOT(refresh())); // @dial?? @lamp??
      }
      void refresh(); // =lamp
    };`,

  'a receiver of unknown type is a guess for each method that fits, and a library class for none': `
    struct Gauge { void attach(int); }; // =one
    struct Meter { void attach(int, int); }; // =two
    void attach(int); // =free
    void run(Ui_Panel& ui, QSharedMemory& memory) {
      ui.gauge->attach(1); // @one??
      memory.attach(1);
    }`,

  "another library's alias template may stand for its argument": `
    #include <type_traits>
    struct Gauge { void attach(int); }; // =attach
    void run(std::add_volatile_t<Gauge>* gauge) {
      gauge->attach(1); // @attach??
    }`,

  'a class from a header that is yet to be generated may inherit the method': `
    #include "ui_panel.h"
    struct Gauge { void attach(int); }; // =attach
    void run(Ui::Panel& panel, QSharedMemory& memory, asio::socket& socket) {
      panel.attach(1); // @attach??
      memory.attach(1);
      socket.attach(1);
    }`,

  'a call through a base may reach an override': `
    struct Shape { virtual void draw(); };
    struct Circle : Shape { void draw() override; }; // =draw
    void run(Shape& shape, Circle& circle) {
      shape.draw(); // @draw??
      shape.Shape::draw();
      circle.draw(); // @draw
    }`,

  'the versions of a member for other builds share its uses': `
    #ifdef _WIN32
    struct Handle { void* native; }; // =native
    #else
    struct Handle { int native; };
    #endif
    bool valid(Handle handle) { return handle.native; } // @native`,

  'Objective-C++ and Qt forms give guesses': {
    'window.h': `struct Window { void raise(); }; // =raise`,
    'window.ui': `<widget><property><raise>1</raise></property></widget>
      <connection><slot>raise()</slot></connection> <!-- // @raise??  -->`,
    'window.mm': `#include "window.h"
      - (void)show { _window->raise(); } // @raise??
      // raise() in a comment`,
  },
};

for (const [name, sources] of Object.entries(CASES)) test(name, () => checkReferences(sources));

test('a connected slot is a callee of its signal', () => {
  const text = `struct Dial : QObject { void moved(int); void reset(); void log(); };
    void wire(Dial* dial) {
      connect(dial, SIGNAL(moved(int)), dial, SLOT(reset()));
      connect(dial, &Dial::moved, dial, &Dial::log);
    }`;
  withProgram(text, (semantics) => {
    const ends = (edges) => edges.map(({ symbol, connection }) => `${symbol.qualifiedName} ${connection.line}`);
    assert.deepEqual(ends(semantics.callees(semantics.find('moved')[0])), ['Dial::reset 3', 'Dial::log 4']);
    assert.deepEqual(ends(semantics.callers(semantics.find('log')[0])), ['Dial::moved 4']);
  });
});

test('instantiations without end stop at the bound, and leave a guess', () => {
  checkReferences(`
    struct Leaf { int depth; }; // =leaf
    struct Other { int depth; }; // =other
    template <class T> struct Box { T inner; };
    template <class T> int dig(T item) {
      return item.depth + dig(Box<T>()); // @leaf @other??
    }
    int run() { return dig(Leaf()); }`);
});
