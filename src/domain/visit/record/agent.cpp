#include "domain/visit/record/agent.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "domain/base/ascii.hpp"
#include "domain/link/visitor_traits.hpp"

namespace tinyhop::visit {
namespace {

using link::other_value;

constexpr std::size_t longest_agent = 512;

// In each table the first sign found decides, as agents also name what they imitate.
struct Sign {
  std::string_view text;
  std::string_view name;
};

// clang-format off
constexpr auto browser_signs = std::to_array<Sign>({
    {"instagram", "Instagram"}, {"fban/", "Facebook"}, {"fb_iab", "Facebook"},
    {"fbav/", "Facebook"}, {"micromessenger", "WeChat"}, {"musical_ly", "TikTok"},
    {"bytedancewebview", "TikTok"}, {"snapchat", "Snapchat"}, {"linkedinapp", "LinkedIn"},
    {" line/", "LINE"}, {" gsa/", "Google app"},
    {"edg/", "Edge"}, {"edge/", "Edge"}, {"edga/", "Edge"}, {"edgios/", "Edge"},
    {"opr/", "Opera"}, {"opera", "Opera"}, {" opt/", "Opera"}, {"opios/", "Opera"},
    {"samsungbrowser", "Samsung Internet"}, {"yabrowser", "Yandex"}, {"vivaldi", "Vivaldi"},
    {"(ecosia ", "Ecosia"}, {"qqbrowser", "QQ Browser"},
    {"ucbrowser", "UC Browser"}, {"duckduckgo/", "DuckDuckGo"}, {" ddg/", "DuckDuckGo"},
    {"firefox/", "Firefox"}, {"fxios/", "Firefox"}, {"; wv)", "WebView"},
    {"chrome/", "Chrome"}, {"crios/", "Chrome"},
    {"trident/", "Internet Explorer"}, {"msie ", "Internet Explorer"},
});

constexpr auto system_signs = std::to_array<Sign>({
    {"windows", "Windows"}, {"iphone", "iOS"}, {"ipad", "iOS"}, {"ipod", "iOS"},
    {"android", "Android"}, {"cros ", "ChromeOS"}, {"macintosh", "macOS"}, {"linux", "Linux"},
});

constexpr auto device_signs = std::to_array<Sign>({
    {"smart-tv", "tv"}, {"smarttv", "tv"}, {" tv", "tv"}, {"crkey", "tv"},
    {"playstation", "tv"}, {"xbox", "tv"}, {"nintendo", "tv"},
    {"ipad", "tablet"}, {"mobi", "mobile"}, {"iphone", "mobile"}, {"opera mini", "mobile"},
    {"midp", "mobile"}, {"ucweb", "mobile"}, {"(phone", "mobile"}, {"android", "tablet"},
});

constexpr auto platforms = std::to_array<std::string_view>({
    "windows", "macintosh", "iphone", "ipad", "ipod", "android", "linux", "x11", "mobile", "tablet",
    "phone", "smart", "web0s", "playstation", "nintendo", "blackberry", "bb10", "symb",
    "harmony", "mac_powerpc", "meego", "bada",
});

// Browsers whose agents come in any shape, and the mark of a feature phone.
constexpr auto shapeless_browsers = std::to_array<std::string_view>({
    "opera/", "opera mini", "ucweb", "ucbrowser", "uc browser", "qqbrowser", "midp",
});

constexpr auto engines = std::to_array<std::string_view>({
    "applewebkit", "gecko", "trident/", "presto/", "msie ",
});

// How a program that borrows a browser's agent owns up: by its trade, or by saying whom to ask.
constexpr auto confessions = std::to_array<std::string_view>({
    "bot", "crawl", "spider", "scrap", "fetch", "scan", "preview", "monitor", "check", "headless",
    "phantom", "selenium", "playwright", "lighthouse", "synthetic",
    "render", "proxy", "index", "archiv", "valid", "audit", "inspect", "uptime", "screenshot",
    "google-", "-google", "http", "www.", "-agent", "favicon",
    // Services that load pages in a real browser, and give only their name.
    "ptst/", "pingdom", "statuscake", "gtmetrix", "datanyze", "thousandeyes", "appinsights",
});
// clang-format on

bool mentions(std::string_view agent, std::string_view text) {
  return agent.contains(text);
}

std::string_view name_by(std::span<const Sign> signs, std::string_view agent,
                         std::string_view otherwise) {
  const auto found = std::ranges::find_if(signs, [&](Sign s) { return mentions(agent, s.text); });
  return found == signs.end() ? otherwise : found->name;
}

bool mentions_any(std::string_view agent, std::span<const std::string_view> texts) {
  return std::ranges::any_of(texts, [&](std::string_view text) { return mentions(agent, text); });
}

// Apps also put the sign in their versions, as in `ios@9.1` and `600000@shop_android_10.1`.
bool gives_mail_address(std::string_view agent) {
  constexpr std::string_view host_characters = "abcdefghijklmnopqrstuvwxyz0123456789.-";
  while (agent.contains('@')) {
    ascii::take_until(agent, '@');
    std::string_view host = agent.substr(0, agent.find_first_not_of(host_characters));
    if (host.ends_with('.')) host.remove_suffix(1);
    const std::size_t dot = host.rfind('.');
    const std::string_view ending = dot == std::string_view::npos ? "" : host.substr(dot + 1);
    if (ending.size() >= 2 && std::ranges::all_of(ending, ascii::is_letter)) return true;
  }
  return false;
}

// Agents also name phones and carriers, which can be called anything: Cubot, or Orange Botswana.
bool confesses(std::string_view agent) {
  agent = agent.substr(0, agent.find("[fb"));
  if (gives_mail_address(agent)) return true;
  if (agent.starts_with("mozilla/5.0 (linux; android ")) ascii::take_until(agent, ')');
  for (std::size_t maker = 0; (maker = agent.find("cubot")) != std::string_view::npos;) {
    if (mentions_any(agent.substr(0, maker), confessions)) return true;
    agent.remove_prefix(maker + std::string_view("cubot").size());
  }
  return mentions_any(agent, confessions);
}

// Nearly every browser's agent reads `Mozilla/5.0 (platform) engine products`.
bool is_shaped_like_a_browser(std::string_view agent) {
  if (mentions_any(agent, shapeless_browsers)) return true;
  if (!ascii::take_until(agent, '(').starts_with("mozilla/")) return false;
  if (mentions(agent, "compatible") && !agent.starts_with("compatible; msie")) return false;
  return mentions_any(agent.substr(0, agent.find(')')), platforms) && mentions_any(agent, engines);
}

}  // namespace

Agent classify_agent(std::string_view user_agent) {
  std::array<char, longest_agent> lowered{};
  user_agent = user_agent.substr(0, longest_agent);
  std::ranges::transform(user_agent, lowered.begin(), [](char c) { return ascii::lower(c); });
  const std::string_view agent(lowered.data(), user_agent.size());
  if (!is_shaped_like_a_browser(agent) || confesses(agent)) return {};

  const std::string_view system = name_by(system_signs, agent, other_value);
  std::string_view unsigned_browser = other_value;
  if (system == "iOS" || system == "macOS") {
    unsigned_browser = mentions(agent, "safari/") ? "Safari" : "WebView";
  }
  return {.is_bot = false,
          .browser = name_by(browser_signs, agent, unsigned_browser),
          .system = system,
          .device = name_by(device_signs, agent, "desktop")};
}

}  // namespace tinyhop::visit
