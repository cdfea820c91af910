#include "infra/json/link_fields.hpp"

#include <boost/json/parse.hpp>

#include "domain/base/overloaded.hpp"
#include "infra/json/values.hpp"

namespace tinyhop::json {
namespace {

using link::Options;

constexpr auto rule_fields = std::to_array<std::string_view>(
    {"name", "url", "devices", "systems", "languages", "countries", "query", "from", "until"});
constexpr auto parameter_fields = std::to_array<std::string_view>({"name", "value"});
constexpr auto variant_fields = std::to_array<std::string_view>({"name", "url", "weight"});

// Reads the object at `path`, and gives the whole path of any field that is at fault.
template <class T>
Result<T> read_nested(const boost::json::value& value, const std::string& path, Fields::Names known,
                      Result<T> (*read)(const Fields&)) {
  const Result<Fields> fields = Fields::of_json(value, known);
  Result<T> result = fields ? read(*fields) : fields.error();
  if (result) return result;
  const std::string inner = result.error().field;
  return std::move(result).in(inner.empty() ? path : path + '.' + inner);
}

template <class T>
Result<std::vector<T>> read_objects(const Fields& fields, const std::string& name,
                                    Fields::Names known, Result<T> (*read)(const Fields&)) {
  std::vector<T> items;
  const boost::json::value* list = fields.json(name);
  if (list == nullptr) return items;
  boost::json::value parsed;
  if (list->is_string()) {
    boost::system::error_code unreadable;  // Then it is null, which is no list.
    parsed = boost::json::parse(list->get_string(), unreadable);
    list = &parsed;
  }
  if (!list->is_array()) return Error{Fault::invalid, "must be a JSON list of objects", name};
  for (const boost::json::value& item : list->get_array()) {
    const std::string path = name + '[' + std::to_string(items.size()) + ']';
    items.push_back(TRY(read_nested(item, path, known, read)));
  }
  return items;
}

Result<link::Conditions> read_parameter(const Fields& fields) {
  link::Conditions when;
  when.parameter = TRY(fields.required_text("name"));
  when.parameter_value = TRY(fields.text("value")).value_or("");
  if (when.parameter.empty()) return Error{Fault::invalid, "must not be empty", "name"};
  return when;
}

// An empty list would be stored as no condition, and so take everyone where it seems to take
// nobody.
Result<std::vector<std::string>> read_condition(const Fields& fields, const std::string& name) {
  std::vector<std::string> values = TRY(fields.list(name));
  if (!values.empty() || fields.json(name) == nullptr) return values;
  return Error{Fault::invalid, "must have at least one value, or be left out", name};
}

Result<link::Rule<std::string>> read_rule(const Fields& fields) {
  link::Rule<std::string> rule;
  rule.name = TRY(fields.text("name")).value_or("");
  rule.url = TRY(fields.required_text("url"));
  if (const boost::json::value* query = fields.json("query")) {
    rule.when = TRY(read_nested(*query, "query", parameter_fields, read_parameter));
  }
  rule.when.devices = TRY(read_condition(fields, "devices"));
  rule.when.systems = TRY(read_condition(fields, "systems"));
  rule.when.languages = TRY(read_condition(fields, "languages"));
  rule.when.countries = TRY(read_condition(fields, "countries"));
  rule.when.from = TRY(fields.time("from"));
  rule.when.until = TRY(fields.time("until"));
  return rule;
}

Result<link::Variant<std::string>> read_variant(const Fields& fields) {
  link::Variant<std::string> variant;
  variant.name = TRY(fields.text("name")).value_or("");
  variant.url = TRY(fields.required_text("url"));
  variant.weight = TRY(fields.integer("weight", 0, Options::max_weight)).value_or(variant.weight);
  return variant;
}

boost::json::object rule_json(const link::Rule<url::Target>& rule) {
  const link::Conditions& when = rule.when;
  boost::json::object json{{"name", rule.name}, {"url", rule.url.url()}};
  const auto add_list = [&](std::string_view name, const std::vector<std::string>& values) {
    if (!values.empty()) json[name] = boost::json::array(values.begin(), values.end());
  };
  add_list("devices", when.devices);
  add_list("systems", when.systems);
  add_list("languages", when.languages);
  add_list("countries", when.countries);
  if (!when.parameter.empty()) {
    json["query"] = {{"name", when.parameter}, {"value", text_or_null(when.parameter_value)}};
  }
  if (when.from) json["from"] = time_or_null(when.from);
  if (when.until) json["until"] = time_or_null(when.until);
  return json;
}

boost::json::object variant_json(const link::Variant<url::Target>& variant) {
  return {{"name", variant.name}, {"url", variant.url.url()}, {"weight", variant.weight}};
}

Result<link::FieldInput> read_input(const Fields& given, const link::Field& field) {
  const std::string name(field.name);
  if (given.json(name) == nullptr) return std::monostate();
  switch (field.type()) {
    case link::FieldType::flag: return *TRY(given.flag(name));
    case link::FieldType::time: return *TRY(given.time(name));
    case link::FieldType::list: return TRY(given.list(name));
    case link::FieldType::rules: return TRY(read_objects(given, name, rule_fields, read_rule));
    case link::FieldType::variants:
      return TRY(read_objects(given, name, variant_fields, read_variant));
    case link::FieldType::number: {
      // No field takes a negative number, and its check names the numbers that it does take.
      const auto number = given.integer(name, 0, INT64_MAX);
      return number ? **number : -1;
    }
    case link::FieldType::text:
    case link::FieldType::url:
    case link::FieldType::password: break;
  }
  return TRY(given.required_text(name));
}

}  // namespace

std::vector<std::string_view> with_link_fields(Fields::NameList names) {
  std::vector<std::string_view> all(names);
  for (const link::Field& field : link::fields()) all.push_back(field.name);
  return all;
}

Result<link::FieldInputs> field_inputs_of(const Fields& given) {
  link::FieldInputs inputs;
  for (const link::Field& field : link::fields()) {
    if (given.has(field.name)) inputs[&field] = TRY(read_input(given, field));
  }
  return inputs;
}

Fields::Names link_request_names() {
  static const auto names = with_link_fields({"url", "code", "domain", "owner"});
  return names;
}

Result<link::LinkRequest> link_request_of(const Fields& given) {
  link::LinkRequest request;
  request.url = TRY(given.required_text("url"));
  request.code = TRY(given.text("code"));
  request.owner = TRY(given.text("owner"));
  request.domain = TRY(given.text("domain")).value_or("");
  request.fields = TRY(field_inputs_of(given));
  return request;
}

boost::json::value of_field(const link::FieldValue& value) {
  using boost::json::array;
  using Json = boost::json::value;
  using url::Target;
  return std::visit(
      Overloaded{
          [](std::monostate) { return Json(); },
          [](std::integral auto number) { return Json(number); },
          [](Instant time) { return time_or_null(time); },
          [](const std::string& text) { return text_or_null(text); },
          [](const Target& target) { return Json(target.url()); },
          [](const link::PasswordHash& hash) { return Json(hash.text); },
          [](const std::vector<std::string>& all) { return Json(array(all.begin(), all.end())); },
          [](const std::vector<link::Rule<Target>>& all) { return Json(array_of(all, rule_json)); },
          [](const std::vector<link::Variant<Target>>& all) {
            return Json(array_of(all, variant_json));
          }},
      value);
}

void add_link_fields(boost::json::object& json, const link::Link& link) {
  for (const link::Field& field : link::fields()) {
    if (field.type() == link::FieldType::password) {
      json["has_" + std::string(field.name)] = !field.is_default(link);
    } else {
      json[field.name] = of_field(field.get(link));
    }
  }
}

}  // namespace tinyhop::json
