// Algorithms and views, for the arguments that they call a generic lambda with. Working out a return type here makes
// that call, which instantiates the lambda.
namespace std {

#define CALLS(Result, ...) ->__after_calling<decltype(__VA_ARGS__), Result>
#define TESTS(Result, name) template <class I, class F> auto name(I i, I, F f) CALLS(Result, f(*i));
#define COMPARES(Result, name) template <class I, class F> auto name(I i, I, F f) CALLS(Result, f(*i, *i));
#define COMPARES_AROUND(name) template <class I, class F> auto name(I i, I, I, F f) CALLS(void, f(*i, *i));
TESTS(bool, all_of) TESTS(bool, any_of) TESTS(bool, none_of) TESTS(bool, is_partitioned) TESTS(F, for_each)
TESTS(I, find_if) TESTS(I, find_if_not) TESTS(I, remove_if) TESTS(ptrdiff_t, count_if)
TESTS(I, partition) TESTS(I, stable_partition) TESTS(I, partition_point)
COMPARES(void, sort) COMPARES(void, stable_sort) COMPARES(bool, is_sorted) COMPARES(I, is_sorted_until)
COMPARES(I, min_element) COMPARES(I, max_element) COMPARES(I, unique) COMPARES(I, adjacent_find)
COMPARES(void, make_heap) COMPARES(void, push_heap) COMPARES(void, pop_heap) COMPARES(void, sort_heap)
COMPARES_AROUND(partial_sort) COMPARES_AROUND(nth_element) COMPARES_AROUND(inplace_merge)
template <class I> I min_element(I, I), max_element(I, I), unique(I, I), adjacent_find(I, I);
template <class I, class F> auto minmax_element(I i, I, F f) -> __after_calling<decltype(f(*i, *i)), pair<I, I>>;
template <class I, class T> I lower_bound(I, I, const T &), upper_bound(I, I, const T &);
template <class I, class T, class F> auto lower_bound(I i, I, const T &t, F f) CALLS(I, f(*i, t));
template <class I, class T, class F> auto upper_bound(I i, I, const T &t, F f) CALLS(I, f(t, *i));
template <class I, class F, class T> auto replace_if(I i, I, F f, const T &) CALLS(void, f(*i));
template <class I, class O, class F> auto transform(I i, I, O, F f) CALLS(O, f(*i));
template <class I, class O, class F> auto copy_if(I i, I, O, F f) CALLS(O, f(*i));
template <class I, class O, class F> auto remove_copy_if(I i, I, O, F f) CALLS(O, f(*i));
template <class I, class J, class O, class F> auto transform(I i, I, J j, O, F f) CALLS(O, f(*i, *j));
template <class I, class J, class F> auto equal(I i, I, J j, F f) CALLS(bool, f(*i, *j));
template <class I, class J, class F> auto equal(I i, I, J j, J, F f) CALLS(bool, f(*i, *j));
template <class I, class T> T accumulate(I, I, T);
template <class I, class T, class F> auto accumulate(I i, I, T t, F f) CALLS(T, f(t, *i));
template <class I, class T, class R, class F> auto transform_reduce(I i, I, T, R, F f) CALLS(T, f(*i));
template <class C, class F> auto erase_if(C &c, F f) CALLS(size_t, f(*begin(c)));
template <class T, class F> auto min(const T &t, const T &, F f) CALLS(const T &, f(t, t));
template <class T, class F> auto max(const T &t, const T &, F f) CALLS(const T &, f(t, t));
template <class F, class... A> auto invoke(F &&f, A &&...) -> decltype(f(declval<A>()...));
template <class F, class... T> auto apply(F &&f, const tuple<T...> &) -> decltype(f(declval<T &>()...));
template <class F, class... T>
auto visit(F &&f, const variant<T...> &) -> typename nth<0, decltype(f(declval<T &>()))...>::type;

namespace ranges {
template <class R> using iterator_t = decltype(std::begin(declval<R &>()));
template <class R> using range_reference_t = decltype(*std::begin(declval<R &>()));
template <class R> using range_value_t = remove_cvref_t<range_reference_t<R>>;
#define ELEMENT declval<range_reference_t<R>>()
#define TESTS_RANGE(Result, name)                                                   \
  template <class R, class F> auto name(R &&, F f) CALLS(Result, f(ELEMENT));       \
  template <class R, class F, class P> auto name(R &&, F f, P p) CALLS(Result, f(p(ELEMENT)));
#define COMPARES_RANGE(Result, name)                                                   \
  template <class R> Result name(R &&);                                                \
  template <class R, class F> auto name(R &&, F f) CALLS(Result, f(ELEMENT, ELEMENT)); \
  template <class R, class F = int, class P> auto name(R &&, F, P p) CALLS(Result, p(ELEMENT));
#define SEARCHES_RANGE(Result, name)                          \
  template <class R, class T> Result name(R &&, const T &); \
  template <class R, class T, class P> auto name(R &&, const T &, P p) CALLS(Result, p(ELEMENT));
TESTS_RANGE(bool, all_of) TESTS_RANGE(bool, any_of) TESTS_RANGE(bool, none_of) TESTS_RANGE(void, for_each)
TESTS_RANGE(iterator_t<R>, find_if) TESTS_RANGE(iterator_t<R>, find_if_not) TESTS_RANGE(ptrdiff_t, count_if)
TESTS_RANGE(sequence<range_value_t<R>>, remove_if) TESTS_RANGE(sequence<range_value_t<R>>, partition)
COMPARES_RANGE(void, sort) COMPARES_RANGE(void, stable_sort) COMPARES_RANGE(bool, is_sorted)
COMPARES_RANGE(iterator_t<R>, min_element) COMPARES_RANGE(iterator_t<R>, max_element)
COMPARES_RANGE(sequence<range_value_t<R>>, unique)
SEARCHES_RANGE(iterator_t<R>, find) SEARCHES_RANGE(ptrdiff_t, count) SEARCHES_RANGE(bool, contains)
template <class R, class T> iterator_t<R> lower_bound(R &&, const T &), upper_bound(R &&, const T &);
template <class R, class T, class F> auto lower_bound(R &&, const T &t, F f) CALLS(iterator_t<R>, f(ELEMENT, t));
template <class R, class T, class F = int, class P> auto lower_bound(R &&, const T &, F, P p) CALLS(iterator_t<R>, p(ELEMENT));
template <class R, class O, class F> auto transform(R &&, O, F f) CALLS(O, f(ELEMENT));
template <class R, class O, class F> auto copy_if(R &&, O, F f) CALLS(O, f(ELEMENT));

/** Every view. */
template <class T> struct view : sequence<T> {
  position<T> begin() const, end() const;
};
template <class R> using view_of = view<remove_reference_t<range_reference_t<R>>>;
template <class R> view_of<R> subrange(R &&), reverse_view(R &&);

namespace views {
#define ADAPTOR(name, ...)                                                      \
  template <class F> struct name##_with {};                                     \
  template <class F> name##_with<F> name(F);                                    \
  template <class R, class F> __VA_ARGS__ name(R &&, F);                        \
  template <class R, class F> __VA_ARGS__ operator|(R &&, name##_with<F>);
#define FILTERED __after_calling<decltype(declval<F &>()(ELEMENT)), view_of<R>>
ADAPTOR(filter, FILTERED) ADAPTOR(take_while, FILTERED) ADAPTOR(drop_while, FILTERED)
ADAPTOR(take, view_of<R>) ADAPTOR(drop, view_of<R>)
ADAPTOR(transform, view<remove_reference_t<decltype(declval<F &>()(ELEMENT))>>)
#define PLAIN_ADAPTOR(name, ...)                                                        \
  struct name##_adaptor { template <class R> __VA_ARGS__ operator()(R &&) const; };     \
  extern const name##_adaptor name;                                                     \
  template <class R> __VA_ARGS__ operator|(R &&, const name##_adaptor &);
PLAIN_ADAPTOR(all, view_of<R>) PLAIN_ADAPTOR(reverse, view_of<R>) PLAIN_ADAPTOR(common, view_of<R>)
PLAIN_ADAPTOR(keys, view<typename range_value_t<R>::first_type>)
PLAIN_ADAPTOR(values, view<typename range_value_t<R>::second_type>)
PLAIN_ADAPTOR(join, view_of<range_reference_t<R>>)
PLAIN_ADAPTOR(enumerate, view<pair<size_t, range_reference_t<R>>>)
}
}
namespace views = ranges::views;
}
