#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "domain/redirect/entry.hpp"

// An entry as Redis holds it: the byte 1 and a text of tagged fields, or the byte 0 for none.
namespace tinyhop::redis {

// Part of every key. A new field needs only a new tag.
inline constexpr int entry_record_version = 2;

std::string record_of(const redirect::EntryPtr& entry);

// Nothing if it is damaged, or has an essential field of a later version.
std::optional<redirect::EntryPtr> entry_in(std::string_view record);

}  // namespace tinyhop::redis
