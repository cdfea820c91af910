#include "infra/http/api/fields.hpp"

#include <boost/json/parse.hpp>

#include "domain/percent.hpp"
#include "domain/utf8.hpp"
#include "infra/http/api/multipart.hpp"
#include "infra/system/time_text.hpp"

namespace tinyhop::api {
namespace {

namespace json = boost::json;

constexpr std::size_t max_json_depth = 16;
constexpr std::size_t max_json_values = 200'000;
constexpr std::size_t max_form_fields = 100;
constexpr std::size_t longest_echoed_name = 64;

Error bad_field(std::string_view name, std::string detail) {
  return {Fault::invalid, std::move(detail), std::string(name)};
}

Result<std::string> decode_form_text(std::string_view encoded) {
  std::string spaced(encoded);
  std::ranges::replace(spaced, '+', ' ');
  std::string decoded = percent::decode(spaced);
  if (!utf8::is_valid(decoded)) return Error{Fault::unreadable, "must be UTF-8 text"};
  return decoded;
}

// A parsed value takes dozens of times the two bytes that can spell it, so they are counted first.
std::size_t count_json_values(std::string_view body) {
  std::size_t count = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < body.size(); ++at) {
    const char c = body[at];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string && (c == ',' || c == ']' || c == '}')) ++count;
  }
  return count;
}

Result<json::object> parse_json_object(std::string_view body) {
  if (body.size() > max_json_values && count_json_values(body) > max_json_values) {
    return Error{Fault::too_large,
                 "the JSON has more than " + std::to_string(max_json_values) + " values"};
  }
  boost::system::error_code error;
  json::value value = json::parse(body, error, {}, {.max_depth = max_json_depth});
  if (error == json::error::too_deep) {
    return Error{Fault::unreadable,
                 "the JSON is nested more than " + std::to_string(max_json_depth) + " levels deep"};
  }
  if (error) return Error{Fault::unreadable, "the body is not valid JSON: " + error.message()};
  if (!value.is_object()) return Error{Fault::unreadable, "the body must be a JSON object"};
  return std::move(value.get_object());
}

Result<std::string> string_of(const json::value& value, std::string_view name) {
  if (!value.is_string()) return bad_field(name, "must be a string");
  std::string text(value.get_string());
  if (text.find('\0') != std::string::npos) return bad_field(name, "must not contain NUL");
  return text;
}

}  // namespace

Result<Fields> Fields::of_query(const http::Request& request, NameList known) {
  Fields fields;
  TRY(fields.add_form(request.query));
  return std::move(fields).only(known);
}

Result<Fields> Fields::of_body(const http::Request& request, Names known) {
  Fields fields;
  TRY(fields.add_body(request));
  return std::move(fields).only(known);
}

Result<Fields> Fields::of_body_and_query(const http::Request& request, Names known) {
  Fields fields;
  TRY(fields.add_body(request));
  TRY(fields.add_form(request.query));
  return std::move(fields).only(known);
}

Result<Fields> Fields::of_any_form(const http::Request& request) {
  Fields fields;
  const std::string_view type = request.header("Content-Type");
  if (ascii::lower(type).starts_with("multipart/form-data")) {
    for (const auto& [name, value] : TRY(multipart_parts(type, request.body, max_form_fields))) {
      if (!utf8::is_valid(value)) return Error{Fault::unreadable, "the form must be UTF-8 text"};
      fields.values_[name] = value.empty() ? json::value() : json::value(value);
    }
  } else {
    TRY(fields.add_body(request));
  }
  Fields query;
  TRY(query.add_form(request.query));
  for (const auto& field : query.values_) fields.values_.insert(field);
  return fields;
}

Result<Fields> Fields::of_json(const json::value& value, Names known) {
  if (!value.is_object()) return Error{Fault::invalid, "must be a JSON object"};
  Fields fields;
  fields.values_ = value.get_object();
  return std::move(fields).only(known);
}

Result<void> Fields::add_form(std::string_view encoded) {
  while (!encoded.empty()) {
    std::string_view pair = ascii::take_until(encoded, '&');
    if (pair.empty()) continue;
    const std::string name = TRY(decode_form_text(ascii::take_until(pair, '=')).in("a field name"));
    const std::string value = TRY(decode_form_text(pair).in(name));
    if (has(name)) return bad_field(name, "is given more than once");
    if (values_.size() >= max_form_fields) {
      return Error{Fault::unreadable, "more than " + std::to_string(max_form_fields) + " fields"};
    }
    values_[name] = value.empty() ? json::value() : json::value(value);
  }
  return {};
}

// `curl -d '{...}'` calls its JSON a form, and no form starts with a bracket.
Result<void> Fields::add_body(const http::Request& request) {
  const std::string_view body = ascii::trim(request.body);
  if (body.empty()) return {};
  const std::string type = ascii::lower(request.header("Content-Type"));
  if (type.starts_with("application/json") || body.front() == '{' || body.front() == '[') {
    values_ = TRY(parse_json_object(body));
    return {};
  }
  if (type.empty() || type.starts_with("application/x-www-form-urlencoded")) {
    return add_form(request.body);
  }
  return Error{Fault::unreadable, "the body must be JSON or a URL-encoded form"};
}

Result<Fields> Fields::only(Names known) && {
  for (const auto& field : values_) {
    const std::string_view name = field.key();
    if (std::ranges::count(known, name) > 0) continue;
    return bad_field(name.size() > longest_echoed_name ? "a field with a long name" : name,
                     known.empty() ? "is not known; this route takes no such fields"
                                   : "is not known; the fields are " + ascii::join(known, ", "));
  }
  return std::move(*this);
}

const json::value* Fields::json(std::string_view name) const {
  const json::value* value = values_.if_contains(name);
  return value == nullptr || value->is_null() ? nullptr : value;
}

Result<std::string> Fields::required_text(std::string_view name) const {
  if (const json::value* value = json(name)) return string_of(*value, name);
  return bad_field(name, "is required");
}

Result<std::optional<std::string>> Fields::text(std::string_view name) const {
  if (json(name) == nullptr) return std::nullopt;
  return TRY(required_text(name));
}

Result<std::optional<bool>> Fields::flag(std::string_view name) const {
  const json::value* value = json(name);
  if (value == nullptr) return std::nullopt;
  if (*value == true || *value == "true") return true;
  if (*value == false || *value == "false") return false;
  return bad_field(name, "must be true or false");
}

Result<std::optional<Instant>> Fields::time(std::string_view name) const {
  const std::optional<std::string> given = TRY(text(name));
  if (!given) return std::nullopt;
  return TRY(system::from_rfc3339(*given).in(std::string(name)));
}

Result<std::optional<std::int64_t>> Fields::integer(std::string_view name, std::int64_t least,
                                                    std::int64_t most) const {
  const json::value* value = json(name);
  if (value == nullptr) return std::nullopt;
  std::optional<std::int64_t> number;
  if (value->is_int64()) number = value->get_int64();
  if (value->is_string()) number = ascii::to_integer<std::int64_t>(value->get_string());
  if (number && *number >= least && *number <= most) return number;
  return bad_field(
      name, "must be a whole number from " + std::to_string(least) + " to " + std::to_string(most));
}

Result<std::optional<std::size_t>> Fields::choice(std::string_view name, Names choices) const {
  const std::optional<std::string> given = TRY(text(name));
  if (!given) return std::nullopt;
  const auto found = std::ranges::find(choices, *given);
  if (found != choices.end()) return found - choices.begin();
  return bad_field(name, "must be one of " + ascii::join(choices, ", "));
}

Result<std::vector<std::string>> Fields::list(std::string_view name) const {
  std::vector<std::string> items;
  const json::value* value = json(name);
  if (value == nullptr) return items;
  if (value->is_string()) return ascii::split(TRY(string_of(*value, name)), ',');
  if (!value->is_array()) return bad_field(name, "must be a list of strings");
  for (const json::value& item : value->get_array()) {
    if (!item.is_string()) return bad_field(name, "must be a list of strings");
    items.push_back(TRY(string_of(item, name)));
  }
  return items;
}

}  // namespace tinyhop::api
