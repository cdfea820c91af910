#pragma once

#include <map>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "domain/link/fields/field_checks.hpp"
#include "domain/link/fields/field_value.hpp"
#include "domain/link/link.hpp"

// The table of a link's fields. Creating, editing, the audit log, reuse, idempotency, bans, JSON,
// CSV, command options and the storing of options all walk it, so none of them can miss a field.
//
// A link's URL, code, domain, owner and state are not in it. They cannot be cleared, and each has
// rules of its own about who may change it.
namespace tinyhop::link {

struct Field {
  // Reads and writes one member. Setting none gives it its default.
  template <class Holder>
  struct Member {
    FieldType type;
    FieldValue (*get)(const Holder&);
    void (*set)(Holder&, FieldValue);
  };

  // A member of Link, which has a column of its own because lists are filtered by it.
  struct Column : Member<Link> {};

  // A member of Options, which is stored among them under its tag.
  struct Option : Member<Options> {
    tagged::Tag tag;
  };

  std::string_view name;
  std::variant<Column, Option> member;
  Result<FieldValue> (*check)(const FieldInput&, const FieldContext&);  // Is never given none.
  std::string_view help;

  [[nodiscard]] FieldType type() const;
  [[nodiscard]] const Option* option() const { return std::get_if<Option>(&member); }
  [[nodiscard]] FieldValue get(const Link& link) const;
  void set(Link& link, FieldValue value) const;

  // Whether the link has the value that a link has when the field is not given.
  [[nodiscard]] bool is_default(const Link& link) const;
};

std::span<const Field> fields();

// Throws if there is none.
const Field& field_named(std::string_view name);

// Values for some of the fields, in the order of the table.
using FieldInputs = std::map<const Field*, FieldInput>;
using FieldValues = std::map<const Field*, FieldValue>;

bool sets_password(const FieldInputs& inputs);

// A failure names the field. Takes long if a password is given.
Result<FieldValues> check_fields(const FieldInputs& inputs, const FieldContext& context);

// Every place to which the options can send a visitor.
std::vector<url::Target> targets_in(const Options& options);

}  // namespace tinyhop::link
