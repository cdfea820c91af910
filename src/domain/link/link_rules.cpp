#include "domain/link/link_rules.hpp"

#include <algorithm>

#include "domain/ascii.hpp"
#include "domain/percent.hpp"
#include "domain/utf8.hpp"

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

Result<Options> LinkRules::options(const OptionsPatch& patch, AccountId owner) const {
  return ports_.options.check(patch, [&](std::string_view url) { return target(url, owner); });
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

Result<Code> LinkRules::code(std::string_view input, const account::Actor& actor, AccountId owner,
                             std::string_view domain) const {
  Code code = TRY(Code::parse(input, ports_.unicode).in("code"));
  const LinkKey lower(ports_.unicode.lower(code.text()), domain);
  if (lower.code() == code.text()) return code;
  const RoutePtr twin = TRY(std::move(ports_.routes.find({&lower, 1}).front()));
  // Links without an owner are strangers to each other.
  if (twin == nullptr || (twin->owner == owner && actor.acts_for(owner))) return code;
  return Error{
      Fault::code_taken,
      "differs only in letter case from \"" + std::string(lower.code()) + "\", which is taken",
      "code"};
}

Result<std::string> LinkRules::title(std::string_view input) const {
  return line(input, max_title_size).in("title");
}

Result<std::vector<std::string>> LinkRules::tags(std::span<const std::string> input) const {
  if (input.size() > max_tags) {
    return Error{Fault::invalid, "must be at most " + std::to_string(max_tags), "tags"};
  }
  std::vector<std::string> tags;
  for (const std::string& given : input) {
    std::string tag = TRY(line(given, max_tag_size).in("tags"));
    if (tag.find(',') != std::string::npos) {
      return Error{Fault::invalid, "must not contain a comma", "tags"};
    }
    if (!tag.empty()) tags.push_back(std::move(tag));
  }
  std::ranges::sort(tags);
  tags.erase(std::unique(tags.begin(), tags.end()), tags.end());
  return tags;
}

Result<Instant> LinkRules::expiry(Instant input) const {
  if (input > ports_.clock.now()) return input;
  return Error{Fault::invalid, "must be in the future", "expires_at"};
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
  const Instant now = ports_.clock.now();
  const Options& options = link.options;
  const Bar bar = bar_of(ports_.screen, link.owner.id, link.target, options);
  const Status status = status_of(link.state, link.expires_at, bar, now);
  if (status != Status::active) return status;
  if (options.starts_at && now < *options.starts_at) return Status::scheduled;
  return options.max_visits && link.visits_used >= *options.max_visits ? Status::used_up : status;
}

bool LinkRules::may_occur(Status status) const {
  constexpr std::array bars{Bar::banned_host, Bar::host_not_allowed, Bar::suspended_owner};
  const auto gives_it = [&](Bar bar) { return status_of(State::live, {}, bar, {}) == status; };
  const auto is_possible = [&](Bar bar) { return gives_it(bar) && ports_.screen.may_give(bar); };
  return std::ranges::none_of(bars, gives_it) || std::ranges::any_of(bars, is_possible);
}

Result<std::string> LinkRules::line(std::string_view input, std::size_t max_size) const {
  input = ascii::trim(input);
  if (input.size() > max_size) {
    return Error{Fault::invalid, "must be at most " + std::to_string(max_size) + " bytes long"};
  }
  if (!utf8::is_printable(input)) {
    return Error{Fault::invalid, "must be UTF-8 text without line breaks or control characters"};
  }
  return ports_.unicode.nfc(input).value();
}

Error code_taken(std::string_view code) {
  return {Fault::code_taken, '"' + std::string(code) + "\" is taken", "code"};
}

}  // namespace tinyhop::link
