namespace std {
template <class T> T &&declval();
template <class T> remove_reference_t<T> &&move(T &&);
template <class T> T &&forward(remove_reference_t<T> &);
template <class T> T &&forward(remove_reference_t<T> &&);
template <class T> const T &as_const(T &);
template <class T> T *addressof(T &);
template <class T> void swap(T &, T &);
template <class T, class U> T exchange(T &, U &&);
template <class T> const T &min(const T &, const T &);
template <class T> const T &max(const T &, const T &);
template <class T> const T &clamp(const T &, const T &, const T &);
template <class T> T abs(T);

template <class T> struct initializer_list {
  const T *begin() const, *end() const;
  size_t size() const;
};

template <class A, class B> struct pair {
  using first_type = A;
  using second_type = B;
  pair();
  pair(const A &, const B &);
  template <class C, class D> pair(const pair<C, D> &);
  A first;
  B second;
};
template <class A, class B> pair<decay_t<A>, decay_t<B>> make_pair(A &&, B &&);

template <class... T> struct tuple { tuple(const T &...); };
template <class... T> struct variant { template <class U> variant(U &&); };
template <class... T> tuple<decay_t<T>...> make_tuple(T &&...);
template <size_t I, class... T> struct nth;
template <class T, class... R> struct nth<0, T, R...> { using type = T; };
template <size_t I, class T, class... R> struct nth<I, T, R...> : nth<I - 1, R...> {};
template <size_t I, class A, class B> typename nth<I, A, B>::type &get(const pair<A, B> &);
#define ALTERNATIVES(holder)                                                              \
  template <size_t I, class... T> typename nth<I, T...>::type &get(holder<T...> &);             \
  template <size_t I, class... T> const typename nth<I, T...>::type &get(const holder<T...> &); \
  template <class U, class... T> U &get(holder<T...> &);                                        \
  template <class U, class... T> const U &get(const holder<T...> &);
ALTERNATIVES(tuple)
ALTERNATIVES(variant)
template <class U, class V> U *get_if(V *);
template <class U, class V> U any_cast(V &&);

template <class T> struct value_holder {
  using value_type = T;
  T &operator*(), *operator->(), &value();
  const T &operator*() const, *operator->() const, &value() const;
  template <class U> T value_or(U &&) const;
  template <class... A> T &emplace(A &&...);
  explicit operator bool() const;
  bool has_value() const;
};
template <class T> struct in_place_type_t {};
template <class T> extern const in_place_type_t<T> in_place_type;
struct nullopt_t {};
extern const nullopt_t nullopt;
template <class T> struct optional : value_holder<T> {
  optional();
  optional(nullopt_t);
  template <class U, enable_if_t<is_convertible_v<U, T>, int> = 0> optional(U &&);
};
template <class T, class E> struct expected : value_holder<T> {
  template <class U> expected(U &&);
  E &error() const;
};
template <class T, class... A> optional<T> make_optional(A &&...);

template <class T> struct pointer_holder {
  using element_type = T;
  using pointer = T *;
  T &operator*() const, *operator->() const, *get() const, *release();
  explicit operator bool() const;
};
template <class T> struct default_delete { void operator()(T *) const; };
#define CONVERTS(from) template <class U, enable_if_t<is_convertible_v<U *, T *>, int> = 0> from
template <class T, class D = default_delete<T>> struct unique_ptr : pointer_holder<T> {
  unique_ptr(nullptr_t);
  template <class U, class E, enable_if_t<is_convertible_v<U *, T *>, int> = 0> unique_ptr(unique_ptr<U, E> &&);
};
template <class T, class D> struct unique_ptr<T[], D> : pointer_holder<T> {
  unique_ptr(nullptr_t);
  T &operator[](size_t) const;
};
template <class T> struct auto_ptr : pointer_holder<T> {};
template <class T> struct shared_ptr : pointer_holder<T> {
  shared_ptr(nullptr_t);
  CONVERTS(shared_ptr)(const shared_ptr<U> &);
  CONVERTS(shared_ptr)(unique_ptr<U> &&);
};
template <class T> struct weak_ptr {
  CONVERTS(weak_ptr)(const shared_ptr<U> &);
  shared_ptr<T> lock() const;
};
template <class T> struct enable_shared_from_this {
  shared_ptr<T> shared_from_this();
  shared_ptr<const T> shared_from_this() const;
  weak_ptr<T> weak_from_this() const;
};
template <class T, class... A> unique_ptr<T> make_unique(A &&...);
template <class T, class... A> shared_ptr<T> make_shared(A &&...);
template <class T, class U> shared_ptr<T> static_pointer_cast(U &&), dynamic_pointer_cast(U &&), const_pointer_cast(U &&);

template <class T> struct reference_wrapper {
  reference_wrapper(T &);
  operator T &() const;
  T &get() const;
};
template <class T> reference_wrapper<T> ref(T &);
template <class T> reference_wrapper<const T> cref(const T &);

template <class F> struct function;
template <class R, class... A> struct function<R(A...)> {
  function(nullptr_t);
  template <class F, enable_if_t<is_class_v<F> || is_pointer_v<F>, int> = 0> function(F);
  R operator()(A...) const;
  explicit operator bool() const;
};

template <class T> struct atomic {
  operator T() const;
  T operator->() const;
  template <class... A> T load(A...) const, exchange(A...), fetch_add(A...), fetch_sub(A...);
};
template <class T> struct future { T get(); };
template <class T> struct shared_future { const T &get() const; };
template <class T> struct promise { future<T> get_future(); };
template <class T> struct hash { size_t operator()(const T &) const; };

struct exception { virtual const char *what() const; };
struct runtime_error : exception {};
struct logic_error : exception {};
struct invalid_argument : logic_error {};
struct out_of_range : logic_error {};
struct system_error : runtime_error {};
}
