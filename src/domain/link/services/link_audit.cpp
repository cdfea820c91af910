#include "domain/link/services/link_audit.hpp"

#include <vector>

#include "domain/base/ascii.hpp"
#include "domain/base/overloaded.hpp"
#include "domain/base/utf8.hpp"
#include "domain/link/fields/fields.hpp"

namespace tinyhop::link {
namespace {

// In characters. Even the shorter holds a target's scheme and its whole host.
constexpr std::size_t longest_new_value = 1024;
constexpr std::size_t longest_other_value = 280;

std::string abridged(std::string_view text, std::size_t longest) {
  std::string_view rest = text;
  for (std::size_t taken = 0; taken < longest && utf8::take(rest);) ++taken;
  if (rest.empty()) return std::string(text);
  return std::string(text.substr(0, text.size() - rest.size())) + "…";
}

std::string replacement(std::string_view from, std::string_view to) {
  return '"' + abridged(from, longest_other_value) + "\" to \"" + abridged(to, longest_new_value) +
         '"';
}

std::string describe_field(const Field& field, const Link& before, const Link& after) {
  using Texts = std::vector<std::string>;
  const FieldValue old = field.get(before);
  const auto unless_cleared = [&](std::string text) {
    return field.is_default(after) ? "cleared" : std::move(text);
  };
  const Overloaded describe{
      [&](const std::string& text) { return replacement(std::get<std::string>(old), text); },
      [&](const Texts& texts) {
        return replacement(ascii::join(std::get<Texts>(old), ", "), ascii::join(texts, ", "));
      },
      [&](std::int64_t number) { return unless_cleared(std::to_string(number)); },
      [&](const url::Target& target) { return abridged(target.url(), longest_new_value); },
      [&]<template <class> class Item>(const std::vector<Item<url::Target>>& items) {
        Texts targets;
        for (const auto& item : items) {
          targets.push_back(item.name + ' ' + abridged(item.url.url(), longest_other_value));
        }
        return unless_cleared(ascii::join(targets, ", "));
      },
      [&](const auto& /*other*/) { return unless_cleared("set"); }};
  return std::visit(describe, field.get(after));
}

}  // namespace

std::string describe_changes(const Link& before, const Link& after) {
  std::vector<std::string> parts;
  const auto compare = [&](const std::string& name, std::string_view from, std::string_view to) {
    if (from != to) parts.push_back(name + ": " + replacement(from, to));
  };
  const auto state_of = [](const Link& link) { return name_of(status_of({link.state}, {})); };
  compare("url", before.target.url(), after.target.url());
  compare("code", before.key.code(), after.key.code());
  compare("owner", before.owner.name, after.owner.name);
  compare("status", state_of(before), state_of(after));
  for (const auto& [state, name] : settable_states) {
    const bool shows = before.state == state || after.state == state;
    if (shows || is_marked(before, state) == is_marked(after, state)) continue;
    parts.push_back(std::string(name) + (is_marked(after, state) ? ": set" : ": cleared"));
  }
  for (const Field& field : fields()) {
    if (field.get(before) == field.get(after)) continue;
    parts.push_back(std::string(field.name) + ": " + describe_field(field, before, after));
  }
  if (before.options.unreadable != after.options.unreadable) {
    parts.emplace_back("unreadable options: replaced");
  }
  return ascii::join(parts, "; ");
}

std::string_view action_of(const Link& before, const Link& after) {
  const auto changes = [&](State state) {
    return is_marked(before, state) != is_marked(after, state);
  };
  if (changes(State::purged)) return "link.purge";
  if (changes(State::blocked))
    return is_marked(after, State::blocked) ? "link.block" : "link.unblock";
  if (changes(State::deleted))
    return is_marked(after, State::deleted) ? "link.delete" : "link.restore";
  return before.owner.id != after.owner.id ? "link.transfer" : "link.edit";
}

account::AuditEntry note_change(Link& link, const account::Actor& actor, Instant now,
                                std::string_view action, std::string detail) {
  link.changed_at = now;
  ++link.version;
  // The subject is the code alone, which other domains may have too.
  if (!link.key.domain().empty()) detail = "on " + std::string(link.key.domain()) + ": " + detail;
  auto entry = account::AuditEntry::of(actor, now, std::string(action),
                                       std::string(link.key.code()), std::move(detail));
  entry.link = link.id;
  return entry;
}

}  // namespace tinyhop::link
