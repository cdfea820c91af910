#pragma once

#include <string>
#include <string_view>

#include "domain/account/audit.hpp"
#include "domain/link/link.hpp"

// What the audit log says of changes to links.
namespace tinyhop::link {

// Names every field that differs. Each new target is spelled out, so that the log shows where a
// link has led, and a password never is. Long values are cut short, so that an entry is at most a
// little larger than the request that caused it.
std::string describe_changes(const Link& before, const Link& after);

// The weightiest thing that the change does, such as `link.block`.
std::string_view action_of(const Link& before, const Link& after);

// The entry for a change to `link`, which is stamped with the same time and the next version.
account::AuditEntry note_change(Link& link, const account::Actor& actor, Instant now,
                                std::string_view action, std::string detail);

}  // namespace tinyhop::link
