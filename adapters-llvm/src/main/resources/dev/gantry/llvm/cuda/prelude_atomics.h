// The atomic functions. They are templates, so a file's own version of one takes precedence.
#pragma once

#define __GANTRY_ATOMIC(name)                                                                      \
  template <class _Type>                                                                           \
  __GANTRY_DEVICE __gantry::_Like<_Type> name(_Type *__at, __gantry::_Like<_Type> __x)
#define __GANTRY_UPDATE(name, builtin)                                                             \
  __GANTRY_ATOMIC(name) { return __atomic_##builtin(__at, __x, __ATOMIC_RELAXED); }

__GANTRY_UPDATE(atomicAdd, fetch_add) __GANTRY_UPDATE(atomicSub, fetch_sub)
__GANTRY_UPDATE(atomicMin, fetch_min) __GANTRY_UPDATE(atomicMax, fetch_max)
__GANTRY_UPDATE(atomicAnd, fetch_and) __GANTRY_UPDATE(atomicOr, fetch_or)
__GANTRY_UPDATE(atomicXor, fetch_xor)

__GANTRY_ATOMIC(atomicExch) {
  __gantry::_Like<_Type> __old;
  __atomic_exchange(__at, &__x, &__old, __ATOMIC_RELAXED);
  return __old;
}

template <class _Type>
__GANTRY_DEVICE __gantry::_Like<_Type> atomicCAS(_Type *__at, __gantry::_Like<_Type> __expected,
                                                 __gantry::_Like<_Type> __x) {
  __atomic_compare_exchange(__at, &__expected, &__x, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return __expected;
}

#define __GANTRY_RETRIED(name, next)                                                               \
  __GANTRY_ATOMIC(name) {                                                                        \
    __gantry::_Like<_Type> __seen = *__at, __old;                                                  \
    do __old = __seen;                                                                             \
    while ((__seen = atomicCAS(__at, __old, next)) != __old);                                      \
    return __old;                                                                                  \
  }

__GANTRY_RETRIED(atomicInc, __old >= __x ? 0 : __old + 1)
__GANTRY_RETRIED(atomicDec, __old == 0 || __old > __x ? __x : __old - 1)

// The widest scope serves for all.
#define __GANTRY_SCOPE(name, scope)                                                                \
  template <class... _Types> __GANTRY_DEVICE auto name##scope(_Types... __all) { return name(__all...); }
#define __GANTRY_SCOPES(name) __GANTRY_SCOPE(name, _block) __GANTRY_SCOPE(name, _system)

__GANTRY_SCOPES(atomicAdd) __GANTRY_SCOPES(atomicSub) __GANTRY_SCOPES(atomicMin)
__GANTRY_SCOPES(atomicMax) __GANTRY_SCOPES(atomicAnd) __GANTRY_SCOPES(atomicOr)
__GANTRY_SCOPES(atomicXor) __GANTRY_SCOPES(atomicExch) __GANTRY_SCOPES(atomicCAS)
__GANTRY_SCOPES(atomicInc) __GANTRY_SCOPES(atomicDec)
