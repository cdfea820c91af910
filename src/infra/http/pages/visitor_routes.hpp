#pragma once

#include "domain/abuse/reports.hpp"
#include "domain/domains/domains.hpp"
#include "domain/link/services/link_creator.hpp"
#include "domain/redirect/resolver.hpp"
#include "infra/http/pages/site.hpp"
#include "infra/http/routing/route.hpp"

namespace tinyhop::http::pages {

struct Home {
  const Site& site;
  link::LinkCreator& creator;
  const Clock& clock;
  bool has_default_lifetime;
};

// The page at `/`, and its form.
Routes home_routes(const Home& home);

struct Preview {
  const Site& site;
  redirect::Resolver& resolver;
  const domains::Domains& domains;
  const url::TargetParser& targets;
  abuse::ReportBox reports;
  limit::Limits& limits;
};

// The page at `/{code}+` that says where a link goes, and its form for reporting abuse.
Routes preview_routes(const Preview& preview);

}  // namespace tinyhop::http::pages
