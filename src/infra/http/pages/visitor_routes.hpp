#pragma once

#include "domain/abuse/reports.hpp"
#include "domain/link/domains.hpp"
#include "domain/link/link_creator.hpp"
#include "domain/redirect/resolver.hpp"
#include "infra/http/api/route.hpp"
#include "infra/http/pages/site.hpp"

namespace tinyhop::pages {

struct Home {
  const Site& site;
  link::LinkCreator& creator;
  const Clock& clock;
  bool has_default_lifetime;
};

// The page at `/`, and its form.
api::Routes home_routes(const Home& home);

struct Preview {
  const Site& site;
  redirect::Resolver& resolver;
  const link::Domains& domains;
  const link::TargetParser& targets;
  abuse::ReportBox reports;
  limit::Limits& limits;
};

// The page at `/{code}+` that says where a link goes, and its form for reporting abuse.
api::Routes preview_routes(const Preview& preview);

}  // namespace tinyhop::pages
