namespace std {
/** Every container's iterator. `T` is constant in a `const_iterator`. */
template <class T> struct position {
  using value_type = remove_const_t<T>;
  using reference = T &;
  using pointer = T *;
  using difference_type = ptrdiff_t;
  position(const position<remove_const_t<T>> &);
  T &operator*() const, *operator->() const, &operator[](ptrdiff_t) const;
  position &operator++(), &operator--(), &operator+=(ptrdiff_t), &operator-=(ptrdiff_t);
  position operator++(int), operator--(int), operator+(ptrdiff_t) const, operator-(ptrdiff_t) const, base() const;
  template <class U> ptrdiff_t operator-(const position<U> &) const;
};
template <class I> struct iterator_traits {
  using value_type = typename I::value_type;
  using reference = typename I::reference;
  using pointer = typename I::pointer;
  using difference_type = ptrdiff_t;
};
template <class T> struct iterator_traits<T *> : iterator_traits<position<T>> {};
template <class I> struct reverse_iterator : position<remove_reference_t<typename iterator_traits<I>::reference>> {};
template <class C> struct back_insert_iterator { back_insert_iterator &operator*(), &operator++(), operator++(int); };
template <class C> back_insert_iterator<C> back_inserter(C &);

template <class C> auto begin(C &c) -> decltype(c.begin());
template <class C> auto end(C &c) -> decltype(c.end());
template <class C> auto cbegin(const C &c) -> decltype(c.begin());
template <class C> auto cend(const C &c) -> decltype(c.end());
template <class T> T *begin(T (&)[]), *end(T (&)[]);
template <class C> size_t size(const C &);
template <class I> ptrdiff_t distance(I, I);
template <class I, class... A> I next(I, A...), prev(I, A...);
template <class I, class... A> I find(I, I, A &&...), search(I, I, A &&...);
template <class I, class O> O copy(I, I, O);

template <class T> struct allocator { T *allocate(size_t); };
template <class T> struct less { bool operator()(const T &, const T &) const; };

template <class T> struct container {
  using value_type = remove_const_t<T>;
  using reference = T &;
  using const_reference = const T &;
  using pointer = T *;
  using const_pointer = const T *;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using iterator = position<T>;
  using const_iterator = position<const T>;
  using reverse_iterator = iterator;
  using const_reverse_iterator = const_iterator;
  iterator begin(), end(), rbegin(), rend();
  const_iterator begin() const, end() const, rbegin() const, rend() const;
  const_iterator cbegin() const, cend() const, crbegin() const, crend() const;
  template <class... A> iterator erase(A &&...);
  size_t size() const, max_size() const, capacity() const;
  bool empty() const;
  void clear();
};

template <class T> struct sequence : container<T> {
  T &operator[](size_t), &at(size_t), &front(), &back(), &top(), *data();
  const T &operator[](size_t) const, &at(size_t) const, &front() const, &back() const, &top() const, *data() const;
  void push_back(const T &), push_front(const T &), push(const T &);
  template <class... A> T &emplace_back(A &&...), &emplace_front(A &&...);
  template <class... A> position<T> insert(A &&...);
  position<T> insert(position<const T>, const T &);
  template <class F> auto remove_if(F f) -> __after_calling<decltype(f(declval<T &>())), void>;
  template <class F> auto sort(F f) -> __after_calling<decltype(f(declval<T &>(), declval<T &>())), void>;
};
#define SEQUENCE(name)                                                        \
  template <class T, class A = allocator<T>> struct name : sequence<T> {      \
    name();                                                                   \
    name(initializer_list<T>);                                                \
    template <class I> name(I, I);                                            \
  };
SEQUENCE(vector) SEQUENCE(deque) SEQUENCE(list) SEQUENCE(forward_list) SEQUENCE(queue) SEQUENCE(stack)
template <class T, class... A> struct priority_queue : sequence<T> {};
template <class T, size_t N> struct array : sequence<T> {};
template <class T, size_t N = 0> struct span : sequence<T> {
  template <class... A> span(A &&...);
  T &operator[](size_t) const, &front() const, &back() const, *data() const;
  position<T> begin() const, end() const;
  template <class... A> span subspan(A...) const, first(A...) const, last(A...) const;
};

template <class K, class T> struct associative : container<T> {
  using key_type = K;
  position<T> find(const K &), lower_bound(const K &), upper_bound(const K &);
  position<const T> find(const K &) const, lower_bound(const K &) const, upper_bound(const K &) const;
  pair<position<T>, position<T>> equal_range(const K &) const;
  template <class... A> pair<position<T>, bool> insert(A &&...), emplace(A &&...), try_emplace(A &&...);
  pair<position<T>, bool> insert(const T &);
  size_t count(const K &) const;
  bool contains(const K &) const;
};
template <class K, class V> struct mapping : associative<K, pair<const K, V>> {
  using mapped_type = V;
  V &operator[](const K &), &at(const K &);
  const V &at(const K &) const;
};
#define MAP(name)                                                                                        \
  template <class K, class V, class C = less<K>, class A = void, class B = void> struct name : mapping<K, V> { \
    name();                                                                                              \
    name(initializer_list<pair<const K, V>>);                                                            \
  };
#define SET(name)                                                                                             \
  template <class K, class C = less<K>, class A = void, class B = void> struct name : associative<K, const K> { \
    name();                                                                                                   \
    name(initializer_list<K>);                                                                                \
  };
MAP(map) MAP(multimap) MAP(unordered_map) MAP(unordered_multimap)
SET(set) SET(multiset) SET(unordered_set) SET(unordered_multiset)

// The classes on which sema/types/standard-analogs.ts models other libraries' templates.
template <class T> struct any_pointer : pointer_holder<T> { T *data() const, *Get() const; any_pointer lock() const; };
template <class T> struct any_optional : value_holder<T> { T &get(); };
template <class T> struct any_sequence : sequence<T> {
  T &first(), &last(), value(size_t), takeFirst(), takeLast(), takeAt(size_t), pop_back_val();
  position<const T> constBegin() const, constEnd() const;
};
template <class K, class V> struct any_map : mapping<K, V> {
  template <class... A> V value(A &&...) const, take(A &&...), lookup(A &&...) const;
  any_sequence<V> values() const;
  any_sequence<K> keys() const;
};
template <class K, class V> struct any_entry : position<V> { const K &key() const; V &value() const; };
template <class K, class V> struct any_value_map : any_map<K, V> {
  typedef any_entry<K, V> iterator, const_iterator, Iterator, ConstIterator;
  iterator begin() const, cbegin() const, constBegin() const, find(const K &) const, constFind(const K &) const;
  V &first(), &last();
};
template <class T> struct any_cursor { T &next(), &previous(), &peekNext(), &value(); };
template <class K, class V> struct any_map_cursor : any_entry<K, V> { any_entry<K, V> next(), previous(); };
}
