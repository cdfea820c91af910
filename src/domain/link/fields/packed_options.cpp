#include "domain/link/fields/packed_options.hpp"

#include <algorithm>
#include <functional>

#include "domain/base/overloaded.hpp"
#include "domain/base/utf8.hpp"
#include "domain/link/fields/fields.hpp"
#include "domain/link/fields/options_format_1.hpp"
#include "domain/link/fields/packed_routing.hpp"

namespace tinyhop::link {
namespace {

constexpr std::uint64_t options_format = 2;

void put_option(std::string& bytes, tagged::Tag tag, const FieldValue& value) {
  const auto put = [&](const auto& content) { tagged::put(bytes, tag, content); };
  std::visit(Overloaded{[](std::monostate) {}, [&](bool flag) { put(std::uint64_t{flag}); },
                        [&](std::int64_t number) { put(static_cast<std::uint64_t>(number)); },
                        [&](Instant time) { put(stored_time(time)); },
                        [&](const std::string& text) { put(text); },
                        [&](const url::Target& target) { put(target.url()); },
                        [&](const PasswordHash& hash) { put(hash.text); },
                        [&]<class Item>(const std::vector<Item>& items) { put(pack_list(items)); }},
             value);
}

template <class Item>
std::vector<Item> take_routing(tagged::Reader& in, Item (RoutingView::*to_item)() const) {
  std::vector<Item> items;
  Unpacker list(in.text());
  while (list.more()) items.push_back(std::invoke(to_item, RoutingView::take(list)));
  in.require(!list.damaged());
  return items;
}

FieldValue take_option(tagged::Reader& in, FieldType type) {
  switch (type) {
    case FieldType::flag: return in.number_below(2) == 1;
    case FieldType::number: return static_cast<std::int64_t>(in.number_below(INT64_MAX));
    case FieldType::time: return Instant(Duration(in.number_below(stored_time_limit)));
    case FieldType::text: return std::string(in.text());
    case FieldType::url: return url::Target::trusted(std::string(in.text()));
    case FieldType::password: return PasswordHash{std::string(in.text())};
    case FieldType::list: return unpack_texts(in.text());
    case FieldType::rules: return take_routing(in, &RoutingView::to_rule);
    case FieldType::variants: return take_routing(in, &RoutingView::to_variant);
  }
  return {};
}

const Field::Option* option_tagged(std::uint32_t number) {
  for (const Field& field : fields()) {
    if (field.option() != nullptr && field.option()->tag.number == number) return field.option();
  }
  return nullptr;
}

Options take_options(Unpacker& record) {
  Options options;
  tagged::Reader in(record.text());
  while (in.next()) {
    if (const Field::Option* option = option_tagged(in.tag())) {
      option->set(options, take_option(in, option->type));
    } else {
      options.later_fields += in.unknown();
    }
  }
  record.require(!in.damaged());
  return options;
}

// Damage can leave the layout whole. What goes into a reply must still be fit for one.
bool can_be_served(const Options& options) {
  const auto is_location = [](const url::Target& target) {
    return !target.url().empty() && utf8::is_ascii(target.url()) &&
           utf8::is_printable(target.url());
  };
  return std::ranges::contains(Options::statuses, options.redirect_status) &&
         std::ranges::all_of(targets_in(options), is_location);
}

}  // namespace

std::string pack_options(const Options& options) {
  static const Options plain;
  if (options == plain) return {};
  if (!options.unreadable.empty()) return options.unreadable;

  std::string packed;
  for (const Field& field : fields()) {
    const Field::Option* option = field.option();
    if (option == nullptr) continue;
    const FieldValue value = option->get(options);
    if (value != option->get(plain)) put_option(packed, option->tag, value);
  }
  packed += options.later_fields;

  std::string bytes;
  put_number(bytes, options_format);
  put_text(bytes, packed);
  return bytes;
}

Options unpack_options(std::string_view bytes) {
  if (bytes.empty()) return {};
  Unpacker record(bytes);
  const std::uint64_t format = record.number_below(options_format + 1);
  record.require(format != 0);
  Options options = format == options_format ? take_options(record) : take_options_format_1(record);
  if (record.damaged() || record.more() || !can_be_served(options)) {
    return {.unreadable = std::string(bytes)};
  }
  return options;
}

tagged::Reader packed_fields(std::string_view bytes) {
  Unpacker record(bytes);
  record.count();
  return tagged::Reader(record.text());
}

}  // namespace tinyhop::link
