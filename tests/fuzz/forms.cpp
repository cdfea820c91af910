// Queries, forms, multipart forms, and the link options in them. An input is a request's body.
#include "domain/base/percent.hpp"
#include "domain/base/utf8.hpp"
#include "domain/link/fields/packed_options.hpp"
#include "fuzz/fuzzer.hpp"
#include "infra/http/routing/multipart.hpp"
#include "infra/http/routing/request_fields.hpp"
#include "infra/json/link_fields.hpp"
#include "infra/text/library_unicode.hpp"

namespace tinyhop::http {
namespace {

constexpr std::string_view multipart_type = "multipart/form-data; boundary=b";

struct InstantHasher final : account::PasswordHasher {
  Result<std::string> hash(std::string_view /*password*/) const override {
    return "$argon2id$v=19$m=19456,t=2,p=1$c2FsdA$aGFzaA";
  }
  bool matches(const std::string& /*hash*/, std::string_view /*password*/) const override {
    return false;
  }
};

Result<link::Link> link_with(const Fields& fields) {
  static const text::LibraryUnicode unicode;
  static const url::TargetParser targets(unicode, {"http", "https"});
  static const InstantHasher hasher;
  static const link::LinkPasswords passwords(hasher);
  const link::FieldContext context{[](std::string_view url) { return targets.parse(url); }, unicode,
                                   passwords};
  link::Link link{.key = link::LinkKey(""), .target = url::Target::trusted("")};
  for (auto& [field, value] :
       TRY(link::check_fields(TRY(json::field_inputs_of(fields)), context))) {
    field->set(link, std::move(value));
  }
  return link;
}

// What is accepted comes back the same from the database and from its JSON.
void check_options(const Fields& fields) {
  const Result<link::Link> link = link_with(fields);
  if (!link) return REQUIRE(utf8::is_valid(link.error().message()));
  REQUIRE(link::unpack_options(link::pack_options(link->options)) == link->options);

  boost::json::object shown;
  json::add_link_fields(shown, *link);
  if (shown.at("has_password").as_bool()) shown["password"] = "any";
  shown.erase("has_password");
  const Result<link::Link> again = link_with(*Fields::of_json(shown, json::link_request_names()));
  REQUIRE(again && *again == *link);
}

Result<Fields> fields_of(std::string_view type, std::string_view body) {
  const std::array headers{Header{"Content-Type", type}};
  return any_form_fields({.headers = headers, .body = body});
}

void check_fields(const Result<Fields>& fields) {
  if (!fields) return REQUIRE(utf8::is_valid(fields.error().message()));
  if (const auto url = fields->required_text("url")) {
    REQUIRE(utf8::is_valid(*url) && !url->contains('\0'));
  }
  check_options(*fields);
}

void check_parts(std::string_view type, std::string_view body) {
  constexpr std::size_t most = 4;
  const auto parts = multipart_parts(type, body, most);
  if (!parts) return;
  REQUIRE(parts->size() <= most);
  const char* reached = body.data();
  for (const auto& [name, value] : *parts) {
    REQUIRE(value.data() > reached && value.data() + value.size() < body.data() + body.size());
    reached = value.data() + value.size();
  }
}

// Text arrives as it was sent in either kind of form, and what is not text is refused.
void check_value(const std::string& value) {
  const bool is_text = !value.empty() && utf8::is_valid(value) && value.find('\0') == value.npos;
  const auto arrives = [&](const Result<Fields>& fields) {
    const auto text = fields ? fields->required_text("url") : fields.error();
    return text ? is_text && *text == value : !is_text;
  };
  REQUIRE(arrives(fields_of("", "url=" + percent::encode(value, ascii::is_alphanumeric))));
  if (value.starts_with("--b") || value.find("\r\n--b") != value.npos) return;
  const std::string head = "--b\r\nContent-Disposition: form-data; name=\"url\"\r\n\r\n";
  REQUIRE(arrives(fields_of(multipart_type, head + value + "\r\n--b--\r\n")));
}

void check(std::string_view input) {
  check_fields(any_form_fields({.query = input}));
  check_fields(fields_of("", input));
  check_fields(fields_of(multipart_type, input));
  check_parts(multipart_type, input);
  check_parts(input, input);
  check_value(std::string(input));
}

}  // namespace
}  // namespace tinyhop::http

FUZZ(tinyhop::http::check)
