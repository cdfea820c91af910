#include "domain/link/link_rules.hpp"

#include <algorithm>

#include "domain/link/packed_options.hpp"
#include "domain/link/routing_checks.hpp"
#include "domain/percent.hpp"

namespace tinyhop::link {

Result<Target> LinkRules::target(std::string_view input, AccountId owner) const {
  Target target = TRY(ports_.targets.parse(input).in("url"));
  const std::optional<std::string> path = own_path(target);
  if (path && !path->empty() && !is_reserved(percent::decode(*path))) {
    return Error{Fault::invalid, std::string(own_link_refusal), "url"};
  }
  switch (ports_.screen.check(owner, target)) {
    case Bar::none: break;
    case Bar::banned_host: return Error{Fault::invalid, "leads to a banned domain", "url"};
    case Bar::host_not_allowed:
      return Error{Fault::invalid, "leads outside the domains that this service allows", "url"};
    case Bar::suspended_owner: return Error{Fault::forbidden, "is suspended", "owner"};
  }
  return target;
}

Result<FieldValues> LinkRules::fields(const FieldInputs& inputs, const Link& link,
                                      Origin origin) const {
  FieldContext context{
      .check_target = [&](std::string_view url) { return target(url, link.owner.id); },
      .unicode = ports_.unicode,
      .passwords = ports_.passwords,
      .current_expiry = link.expires_at};
  if (origin == Origin::request) context.now = ports_.clock.now();
  return check_fields(inputs, context);
}

Result<void> LinkRules::check_together(const Link& link) {
  constexpr std::size_t room_for_tags = 1024;  // Which options that an earlier version took lacked.
  const Options& options = link.options;
  if (!options.unreadable.empty()) return {};
  if (options.starts_at && link.expires_at && *link.expires_at <= *options.starts_at) {
    return Error{Fault::invalid, "must be before expires_at", "starts_at"};
  }
  TRY(check_names_differ(options));
  if (pack_options(options).size() <= max_packed_options_size + room_for_tags) return {};
  return Error{Fault::invalid,
               "must, with the variants and the fallback, come to at most " +
                   std::to_string(max_packed_options_size / 1024) + " KiB",
               "rules"};
}

Result<std::string> LinkRules::domain(std::string_view input) const {
  if (input.empty()) return std::string();
  const std::string name = TRY(ports_.targets.parse_host(input).in("domain"));
  if (const auto known = ports_.domains.named(name)) return std::string(known->key());
  return Error{Fault::invalid, name + " is not one of this service's domains; an admin can add it",
               "domain"};
}

std::optional<std::string> LinkRules::path_on(const Domain& domain, const Target& target) const {
  const Target base = Target::trusted(base_url_on(base_url_.url(), domain.key()));
  return ports_.targets.path_below(base, target);
}

std::optional<std::string> LinkRules::own_path(const Target& target) const {
  if (ports_.domains.are_trivial()) return ports_.targets.path_below(base_url_, target);
  const std::optional<Domain> domain = ports_.domains.named(ports_.targets.host_of(target));
  return domain ? path_on(*domain, target) : std::nullopt;
}

Result<Code> LinkRules::code(std::string_view input, const account::Actor& actor, const Link& link,
                             Origin origin) const {
  Code code = TRY(Code::parse(input, ports_.unicode).in("code"));
  if (origin == Origin::import && actor.spans_owners) return code;
  const LinkKey lower(ports_.unicode.lower(code.text()), link.key.domain());
  if (lower.code() == code.text()) return code;

  const std::optional<AccountId> rival = TRY(ports_.codes.owner_of(lower));
  // Links without an owner are strangers to each other.
  if (!rival || (rival == link.owner.id && actor.acts_for(link.owner.id))) return code;
  return Error{
      Fault::code_taken,
      "differs only in letter case from \"" + std::string(lower.code()) + "\", which is taken",
      "code"};
}

Result<account::Owner> LinkRules::owner(std::string_view name, const account::Actor& actor) const {
  if (!actor.is_user() && !actor.spans_owners) {
    return Error{Fault::forbidden, "can only be set by someone who is signed in", "owner"};
  }
  Result<account::Owner> owner = ports_.directory.owner_named(name);
  if (owner.is(Fault::not_found)) return Error{Fault::invalid, "is no user or team", "owner"};
  if (owner && owner->is_team && !actor.acts_for(owner->id)) {
    return Error{Fault::forbidden, "is a team that you are not in", "owner"};
  }
  return owner;
}

Result<account::Owner> LinkRules::own_account(std::string_view name,
                                              const account::Actor& actor) const {
  account::Owner found = TRY(owner(name, actor));
  if (actor.acts_for(found.id)) return found;
  return Error{Fault::forbidden, "must be you or one of your teams", "owner"};
}

Status LinkRules::status(const Link& link) const {
  const Options& options = link.options;
  return status_of({.state = link.state,
                    .bar = bar_of(ports_.screen, link.owner.id, link.target, options),
                    .expires_at = link.expires_at,
                    .starts_at = options.starts_at,
                    .is_used_up = options.max_visits && link.visits_used >= *options.max_visits,
                    .is_unreadable = !options.unreadable.empty()},
                   ports_.clock.now());
}

bool LinkRules::may_occur(Status status) const {
  constexpr std::array bars{Bar::banned_host, Bar::host_not_allowed, Bar::suspended_owner};
  const auto gives_it = [&](Bar bar) { return status_of({State::live, bar}, {}) == status; };
  const auto is_possible = [&](Bar bar) { return gives_it(bar) && ports_.screen.may_give(bar); };
  return std::ranges::none_of(bars, gives_it) || std::ranges::any_of(bars, is_possible);
}

Error code_taken(std::string_view code) {
  return {Fault::code_taken, '"' + std::string(code) + "\" is taken", "code"};
}

}  // namespace tinyhop::link
