// In these sources `$` marks each identifier that the rename must change, and is taken out before they are read.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { identifiersIn } from '../../dist/cpp/identifiers.js';
import { withProgram } from './check.js';

function plan(marked, name, newName, decide = () => undefined) {
  const sources = typeof marked === 'string' ? { 'main.cpp': marked } : marked;
  const files = Object.fromEntries(Object.entries(sources).map(([file, text]) => [file, text.replaceAll('$', '')]));
  return withProgram(files, (semantics) => {
    const { edits, undecided, obstacles } = semantics.planRename(semantics.find(name).slice(0, 1), newName, decide);
    const oldName = name.replace(/\(.*/, '').split('::').at(-1);
    const remarked = Object.entries(files).map(([file, text]) => {
      const isEdited = ({ spelling }) =>
        edits.some((edit) => edit.file === file && edit.line === spelling.line && (edit.nth ?? 0) === spelling.nth);
      const offsets = identifiersIn(text, oldName)
        .filter(isEdited)
        .map(({ offset }) => offset);
      return [
        file,
        offsets.reduceRight((result, offset) => `${result.slice(0, offset)}$${result.slice(offset)}`, text),
      ];
    });
    const told = (problems) => problems.map(({ line, reason }) => `${line}: ${reason}`).join('\n');
    return { sources, remarked: Object.fromEntries(remarked), undecided: told(undecided), obstacles: told(obstacles) };
  });
}

const RENAMES = {
  'a field, beside parameters, locals and other fields of its name': [
    'Box::size',
    `struct Bag { int size; };
    struct Box {
      Box(int size, Bag bag) : $size(size + bag.size) { this->$size = size; }
      int twice() { int sum = $size; { int size = 1; sum += size; } return sum + $size; }
      int $size; void (*resize)(int size);
    };`,
  ],
  'a class, with its constructors, friends, specializations and forward declarations': [
    'Pipe',
    {
      'fwd.h': 'template <class T> class $Pipe;',
      'pipe.h': `#include "fwd.h"
        template <class T> class $Pipe { $Pipe(const $Pipe&); ~$Pipe(); template <class U> friend class $Pipe; };
        template <class T> $Pipe<T>::~$Pipe() {}
        template <> class $Pipe<int> { $Pipe(); };
        struct Hose : $Pipe<int> { using $Pipe::$Pipe; Hose() : $Pipe() {} void end() { this->~$Pipe(); } };
        namespace other { struct Pipe { Pipe(); }; }`,
    },
  ],
  'the override family, also across a class with two bases': [
    'Left::run',
    `struct Left { virtual void $run(); void run(int); };
    struct Right { virtual void $run(); };
    struct Both : Left, Right { void $run() override; };
    struct Apart { virtual void run(); };
    void Both::$run() { Right::$run(); Left::run(1); auto call = &Right::$run; }`,
  ],
  'all #if branches, platforms and macro bodies': [
    'launch',
    {
      'launch.h': `#ifdef _WIN32
        void $launch(void* handle);
        #define RESTART() $launch(nullptr)
        #else
        void $launch(void* handle);
        #define RESTART() $launch(0) /* launch */
        #endif
        #define LOG(x)`,
      'launch_posix.cpp': '#include "launch.h"\nvoid $launch(void*) { RESTART(); LOG($launch(0)); }',
      'launch_win32.cpp': '#include "launch.h"\nvoid $launch(void*) {\n#if 0\n$launch(0);\n#endif\n}',
    },
  ],
  'an alias that inherits constructors': [
    'super',
    'struct Base { Base(int); };\nstruct Part : Base { using $super = Base; using $super::$super; };',
  ],
  'a C struct that only its typedef declares': [
    'plan',
    {
      'api.h': 'typedef struct $plan $plan;\nvoid run($plan*);',
      'plan.c': '#include "api.h"\nstruct $plan { int id; };',
    },
  ],
  'a C struct with its typedef': ['node', 'typedef struct $node { struct $node* next; } $node;\n$node* head;'],
  'a macro': [
    'LIMIT',
    '#ifndef $LIMIT\n#define $LIMIT 4\n#endif\n#define TWICE ($LIMIT * 2)\nint slots[$LIMIT]; int f() { return TWICE + $LIMIT; }',
  ],
  'a namespace': [
    'net',
    'namespace $net { struct A {}; }\nnamespace $net::tcp { $net::A a; }\nusing namespace $net;\nnamespace n = $net;\nvoid f(int net);',
  ],
  'a member that a template uses': [
    'Row::id',
    'struct Row { int $id; };\nstruct Other { int id; };\ntemplate <class T> int of(T t) { return t.$id; }\nint a = of(Row());',
  ],
};

for (const [title, [name, marked]] of Object.entries(RENAMES)) {
  test(`a rename changes ${title}`, () => {
    const { sources, remarked, undecided, obstacles } = plan(marked, name, 'fresh');
    assert.deepEqual({ remarked, undecided, obstacles }, { remarked: sources, undecided: '', obstacles: '' });
  });
}

const OBSTACLES = {
  'a name that is pasted together': [
    'get_a',
    '#define GET(x) get_##x()\nint get_a() {}\nint b = GET(a);',
    /^3: .*pastes the name together/,
  ],
  'a name that is pasted into another': [
    'S::a',
    '#define FIELD(x) int x; int get_##x();\nstruct S { FIELD(a) };',
    /^2: .*into another name/,
  ],
  'an override of a method from outside': [
    'View::paint',
    'struct View : QWidget {\nvoid paint() override; };',
    /^2: it overrides/,
  ],
  'an override of a standard method': [
    'what',
    'struct Oops : std::runtime_error { const char* what() const; };',
    /^1: it overrides/,
  ],
  'a name that the scope has': ['S::a', 'struct S { int a;\nint fresh; };', /^2: S::fresh has that name/],
  'a name that a derived class has': [
    'S::a',
    'struct S { int a; };\nstruct D : S { void fresh(); };',
    /^2: D::fresh has that name/,
  ],
  'the name of a macro': ['a', 'int a;\n#define fresh 1', /^2: fresh has that name/],
  'a use that a local would capture': ['a', 'int a;\nint f(int fresh) {\nreturn a; }', /^3: here fresh means a local/],
  'a use that a member would capture': [
    'a',
    'int a;\nstruct S { int fresh; int f() {\nreturn a; } };',
    /^3: here fresh means something else/,
  ],
  'a use that the symbol would capture': [
    'S::a',
    'struct S { int a; int f() {\nreturn fresh(); } };',
    /^2: this fresh means something else now/,
  ],
  'a method of a library base that it would hide': [
    'S::a',
    'struct S : QWidget { int a; };\nvoid f(S s) { s.fresh(); }',
    /^2: this fresh/,
  ],
};

for (const [title, [name, text, pattern]] of Object.entries(OBSTACLES))
  test(`a rename is refused for ${title}`, () => assert.match(plan(text, name, 'fresh').obstacles, pattern));

test('a name elsewhere that nothing confuses is no obstacle', () => {
  const text =
    'int fresh;\nstruct S { int a; S(int fresh) : a(fresh) {} };\nint f(S s, int fresh) { return s.a + ::fresh; }';
  assert.equal(plan(text, 'S::a', 'fresh').obstacles, '');
});

test('lines that may mean the symbol, or mean another too, wait for a decision', () => {
  const text = `struct A { int $id; }; struct B { int id; };
    template <class T> int of(T t) { return t.id; }
    int both = of(A()) + of(B());
    int unknown = generated()->$id;`;
  assert.match(plan(text, 'A::id', 'key').undecided, /^2: it also means B::id, at main.cpp:1\n4: it was not resolved$/);
  const { sources, remarked, undecided } = plan(text, 'A::id', 'key', ({ line }) => line === 4);
  assert.deepEqual({ remarked, undecided }, { remarked: sources, undecided: '' });
});

test('a name that the language or a library may need waits for a decision', () => {
  assert.match(
    plan('struct List { int* begin(); };', 'begin', 'first').undecided,
    /the language and the standard library/,
  );
  assert.match(plan('int deflate(int);\nint a = deflate(1);', 'deflate', 'pack').undecided, /does not define it/);
  assert.match(plan('struct View : QWidget { void paint(); };', 'paint', 'draw').undecided, /may override/);
});
