#pragma once

#include <memory>
#include <type_traits>

namespace tinyhop::system {

// An object of a C library, with the function that frees it.
template <class T, auto release>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(release), release>>;

}  // namespace tinyhop::system
