#include "app/settings/binding.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>

#include "app/settings/usable_cores.hpp"
#include "domain/base/ascii.hpp"
#include "infra/log/level_name.hpp"

namespace tinyhop::app::setting {
namespace {

struct Unit {
  std::string_view suffix;
  std::int64_t size;
};
using Units = std::span<const Unit>;  // Largest first.

constexpr std::int64_t day = 86'400'000;
constexpr std::array<Unit, 7> time_units{{{"y", 365 * day},
                                          {"w", 7 * day},
                                          {"d", day},
                                          {"h", 3'600'000},
                                          {"m", 60'000},
                                          {"s", 1000},
                                          {"ms", 1}}};
constexpr std::array<Unit, 5> size_units{
    {{"TB", std::int64_t{1} << 40}, {"GB", 1 << 30}, {"MB", 1 << 20}, {"KB", 1 << 10}, {"", 1}}};

std::optional<std::int64_t> read_quantity(std::string_view text, Units units) {
  if (text == "0") return 0;
  const auto digits = text.substr(0, text.find_first_not_of("0123456789"));
  const auto number = ascii::to_integer<std::int64_t>(digits);
  const auto unit = std::ranges::find(units, text.substr(digits.size()), &Unit::suffix);
  if (!number || unit == units.end()) return std::nullopt;
  if (*number > std::numeric_limits<std::int64_t>::max() / unit->size) return std::nullopt;
  return *number * unit->size;
}

std::string spell_quantity(std::int64_t amount, Units units) {
  if (amount == 0) return "0";
  const auto unit = std::ranges::find_if(units, [&](Unit u) { return amount % u.size == 0; });
  return std::to_string(amount / unit->size).append(unit->suffix);
}

// A reader of the quantities from `least` to `most`.
auto between(std::string_view least, std::string_view most, Units units) {
  return [units, low = read_quantity(least, units).value(),
          high = read_quantity(most, units).value()](std::string_view text) {
    const auto amount = read_quantity(text, units);
    return amount >= low && amount <= high ? amount : std::nullopt;
  };
}

std::string from_to(std::string_view noun, std::string_view least, std::string_view most) {
  return std::string(noun).append(" from ").append(least).append(" to ").append(most);
}

constexpr const char* an_endpoint = "an IP address and a port, such as 127.0.0.1:8080 or [::]:8080";

std::optional<http::Endpoint> read_endpoint(std::string_view text) {
  auto parsed = http::Endpoint::parse(text);
  return parsed ? std::optional(*std::move(parsed)) : std::nullopt;
}

// `read` gives an optional from which the member can be made. Its refusal leaves the text out,
// as it may be a secret.
template <class T>
Binding bind_member(T& member, const std::string& accepts, const auto& read, const auto& show) {
  auto set = [&member, accepts, read](std::string_view text) -> Result<void> {
    auto value = read(text);
    if (!value) return Error{Fault::invalid, "must be " + accepts};
    auto& found = *value;
    member = static_cast<T>(std::move(found));
    return {};
  };
  return {accepts, std::move(set), [&member, show] { return Value(show(member)); }};
}

// Lets `word` stand for a value that `binding` cannot read.
Binding or_word(Binding binding, const std::string& word, std::function<void()> apply) {
  binding.accepts += ", or " + word;
  binding.set = [word, apply = std::move(apply), set = std::move(binding.set),
                 accepts = binding.accepts](std::string_view text) -> Result<void> {
    if (text == word || text.empty()) {
      apply();
    } else if (!set(text)) {
      return Error{Fault::invalid, "must be " + accepts};
    }
    return {};
  };
  return binding;
}

}  // namespace

Binding flag(bool& member) {
  const auto read = [](std::string_view text) {
    return text == "true" || text == "false" ? std::optional(text == "true") : std::nullopt;
  };
  return bind_member(member, "true or false", read, std::identity{});
}

Binding count(std::size_t& member, std::size_t least, std::size_t most) {
  const auto read = [least, most](std::string_view text) {
    const auto number = ascii::to_integer<std::size_t>(text);
    return number >= least && number <= most ? number : std::nullopt;
  };
  return bind_member(member, from_to("a number", std::to_string(least), std::to_string(most)), read,
                     [](std::size_t number) { return static_cast<std::int64_t>(number); });
}

Binding thread_count(std::size_t& member) {
  return or_word(count(member, 1, 1024), "auto", [&member] { member = usable_cores(); });
}

Binding endpoint(http::Endpoint& member) {
  return bind_member(member, an_endpoint, read_endpoint, std::mem_fn(&http::Endpoint::to_string));
}

Binding endpoint(std::optional<http::Endpoint>& member) {
  const auto show = [](const std::optional<http::Endpoint>& set) {
    return set ? set->to_string() : "none";
  };
  return or_word(bind_member(member, an_endpoint, read_endpoint, show), "none",
                 [&member] { member.reset(); });
}

Binding log_level(LogLevel& member) {
  const auto read = [](std::string_view text) {
    const auto* name = std::ranges::find(log::level_names, text);
    return name == log::level_names.end() ? std::nullopt
                                          : std::optional(name - log::level_names.begin());
  };
  return bind_member(member, "one of " + ascii::join(log::level_names, ", "), read,
                     [](LogLevel level) { return std::string(log::name_of(level)); });
}

Binding choice(std::string& member, const List& choices) {
  const auto read = [choices](std::string_view text) {
    return std::ranges::contains(choices, text) ? std::optional(text) : std::nullopt;
  };
  return bind_member(member, "one of " + ascii::join(choices, ", "), read, std::identity{});
}

Binding text(std::string& member, Format format) {
  return bind_member(member, std::string(format.accepts), format.read, std::identity{});
}

Binding list(List& member, Format item_format) {
  const auto read = [item_format](std::string_view text) -> std::optional<List> {
    List items;
    for (const auto& part : ascii::split(text, ',')) {
      const auto trimmed = ascii::trim(part);
      auto item = trimmed.empty() ? std::nullopt : item_format.read(trimmed);
      if (!item) return std::nullopt;
      items.push_back(*std::move(item));
    }
    return items;
  };
  return bind_member(member, "a list of " + std::string(item_format.accepts), read,
                     std::identity{});
}

Binding bytes(std::size_t& member, std::string_view least, std::string_view most) {
  return bind_member(member, from_to("a size", least, most), between(least, most, size_units),
                     [](std::size_t size) { return spell_quantity(size, size_units); });
}

Binding duration(Duration& member, std::string_view least, std::string_view most) {
  return bind_member(member, from_to("a duration", least, most), between(least, most, time_units),
                     [](Duration time) { return spell_quantity(time.count(), time_units); });
}

Binding duration(std::optional<Duration>& member, std::string_view least, std::string_view most) {
  const auto show = [](std::optional<Duration> time) {
    return time ? spell_quantity(time->count(), time_units) : "none";
  };
  auto present = bind_member(member, from_to("a duration", least, most),
                             between(least, most, time_units), show);
  return or_word(std::move(present), "none", [&member] { member.reset(); });
}

}  // namespace tinyhop::app::setting
