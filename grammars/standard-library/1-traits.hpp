// A model of the standard library: declarations only, and only what decides the type of an expression or the choice of
// an overload. The build reads this folder's files as one, in the order of their names. Nothing here is ever shown.
// A class with members is taken to have others too; one without has none. Names with `__` are answered in sema/types/.

typedef unsigned long size_t, uintptr_t, uint64_t, uintmax_t, uint_fast64_t, uint_least64_t;
typedef long ptrdiff_t, ssize_t, intptr_t, int64_t, intmax_t, int_fast64_t, int_least64_t, time_t, off_t;
typedef unsigned int uint32_t, uint_least32_t;
typedef int int32_t, int_least32_t;
typedef unsigned short uint16_t, uint_least16_t;
typedef short int16_t, int_least16_t;
typedef unsigned char uint8_t, uint_least8_t;
typedef signed char int8_t, int_least8_t;

typedef struct __variable_arguments {} va_list[1];

// What POSIX, Qt and Windows call the numbers.
typedef unsigned char uchar, u_char, quint8, BYTE;
typedef unsigned short ushort, u_short, quint16, WORD;
typedef unsigned int uint, u_int, quint32, UINT, mode_t, uid_t, gid_t, socklen_t;
typedef unsigned long ulong, u_long, DWORD, ULONG;
typedef unsigned long long quint64, qulonglong;
typedef short qint16;
typedef int qint32, pid_t, BOOL, INT;
typedef long long qint64, qlonglong;
typedef double qreal;

size_t strlen(const char *);
int atoi(const char *), strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
long atol(const char *), strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
double atof(const char *), strtod(const char *, char **);
float floorf(float), ceilf(float), roundf(float), truncf(float), fabsf(float), sqrtf(float), powf(float, float);
char *getenv(const char *), *strerror(int), *strdup(const char *);

namespace std {
using ::size_t, ::uintptr_t, ::uint64_t, ::uintmax_t, ::uint_fast64_t, ::uint_least64_t, ::ptrdiff_t, ::intptr_t;
using ::int64_t, ::intmax_t, ::int_fast64_t, ::int_least64_t, ::time_t, ::uint32_t, ::uint_least32_t, ::int32_t;
using ::int_least32_t, ::uint16_t, ::uint_least16_t, ::int16_t, ::int_least16_t, ::uint8_t, ::uint_least8_t;
using ::int8_t, ::int_least8_t, ::strlen, ::va_list, ::atoi, ::strcmp, ::strncmp, ::atol, ::strtol, ::strtoul;
using ::atof, ::strtod, ::getenv, ::strerror;
using nullptr_t = decltype(nullptr);
using streamsize = long;

template <class T, T V> struct integral_constant {
  static constexpr T value = V;
  using value_type = T;
  using type = integral_constant;
  constexpr operator T() const;
};
template <bool B> using bool_constant = integral_constant<bool, B>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

#define TRANSFORM(name) template <class T> using name##_t = typename name<T>::type;
#define CATEGORY(name, test)                                  \
  template <class T> constexpr bool name##_v = test;          \
  template <class T> struct name : bool_constant<name##_v<T>> {};
#define RELATION(name, test)                                  \
  template <class T, class U> constexpr bool name##_v = test; \
  template <class T, class U> struct name : bool_constant<name##_v<T, U>> {};

template <bool B, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;
template <bool B, class T, class F> struct conditional { using type = T; };
template <class T, class F> struct conditional<false, T, F> { using type = F; };
template <bool B, class T, class F> using conditional_t = typename conditional<B, T, F>::type;
template <class...> using void_t = void;
template <class Call, class Result> using __after_calling = Result;

template <class T> struct type_identity { using type = T; };
template <class T> struct remove_const { using type = T; };
template <class T> struct remove_const<const T> { using type = T; };
template <class T> struct remove_cv : remove_const<T> {};
template <class T> struct remove_volatile { using type = T; };
template <class T> struct remove_reference { using type = T; };
template <class T> struct remove_reference<T &> { using type = T; };
template <class T> struct remove_reference<T &&> { using type = T; };
template <class T> struct remove_pointer { using type = T; };
template <class T> struct remove_pointer<T *> { using type = T; };
template <class T> struct remove_cvref : remove_const<typename remove_reference<T>::type> {};
template <class T> struct add_const { using type = const T; };
template <class T> struct add_pointer { using type = typename remove_reference<T>::type *; };
template <class T> struct add_lvalue_reference { using type = T &; };
template <class T> struct add_rvalue_reference { using type = T &&; };
template <class T> struct decayed : remove_const<T> {};
template <class T> struct decayed<T[]> { using type = T *; };
template <class T> struct decay : decayed<typename remove_reference<T>::type> {};
template <class T> struct make_unsigned { using type = T; };
template <> struct make_unsigned<char> { using type = unsigned char; };
template <> struct make_unsigned<short> { using type = unsigned short; };
template <> struct make_unsigned<int> { using type = unsigned; };
template <> struct make_unsigned<long> { using type = unsigned long; };
template <> struct make_unsigned<long long> { using type = unsigned long long; };
TRANSFORM(type_identity) TRANSFORM(remove_const) TRANSFORM(remove_cv) TRANSFORM(remove_volatile)
TRANSFORM(remove_reference) TRANSFORM(remove_pointer) TRANSFORM(remove_cvref) TRANSFORM(add_const)
TRANSFORM(add_pointer) TRANSFORM(add_lvalue_reference) TRANSFORM(add_rvalue_reference) TRANSFORM(decay)
TRANSFORM(make_unsigned)

template <class T> extern const bool __integral, __floating, __signed, __unsigned, __void, __enum, __class, __pointer;
template <class T> extern const bool __array, __function;
template <class T, class U> extern const bool __same, __base_of, __convertible, __constructible;
CATEGORY(is_integral, __integral<T>)
CATEGORY(is_floating_point, __floating<T>)
CATEGORY(is_arithmetic, __integral<T> || __floating<T>)
CATEGORY(is_scalar, __integral<T> || __floating<T> || __enum<T> || __pointer<T>)
CATEGORY(is_signed, __signed<T>)
CATEGORY(is_unsigned, __unsigned<T>)
CATEGORY(is_void, __void<T>)
CATEGORY(is_enum, __enum<T>)
CATEGORY(is_class, __class<T>)
CATEGORY(is_pointer, __pointer<T>)
CATEGORY(is_array, __array<T>)
CATEGORY(is_function, __function<T>)
CATEGORY(is_const, (!__same<T, remove_const_t<T>>))
CATEGORY(is_reference, (!__same<T, remove_reference_t<T>>))
CATEGORY(is_lvalue_reference, (__same<T, T &>))
CATEGORY(is_rvalue_reference, (__same<T, remove_reference_t<T> &&>))
RELATION(is_same, (__same<T, U>))
RELATION(is_base_of, (__base_of<T, U>))
RELATION(is_convertible, (__convertible<T, U>))

template <class T, class... A> struct is_constructible { static const bool value; };
template <class T, class U> struct is_constructible<T, U> : bool_constant<__constructible<T, U>> {};

template <class... B> struct conjunction : true_type {};
template <class B, class... R> struct conjunction<B, R...> : bool_constant<B::value && conjunction<R...>::value> {};
template <class... B> struct disjunction : false_type {};
template <class B, class... R> struct disjunction<B, R...> : bool_constant<B::value || disjunction<R...>::value> {};
template <class B> struct negation : bool_constant<!B::value> {};

template <class T> concept integral = is_integral_v<T>;
template <class T> concept signed_integral = integral<T> && is_signed_v<T>;
template <class T> concept unsigned_integral = integral<T> && is_unsigned_v<T>;
template <class T> concept floating_point = is_floating_point_v<T>;
template <class T, class U> concept same_as = is_same_v<T, U>;
template <class T, class U> concept derived_from = is_base_of_v<U, T>;
template <class T, class U> concept convertible_to = is_convertible_v<T, U>;

template <class T> struct numeric_limits {
  static T min(), max(), lowest(), epsilon(), infinity(), quiet_NaN();
  static const int digits, digits10, max_digits10;
};
}
