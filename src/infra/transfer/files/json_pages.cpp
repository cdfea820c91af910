#include "infra/transfer/files/json_pages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "domain/base/ascii.hpp"

namespace tinyhop::transfer {

void JsonPages::read(std::string_view text, std::size_t size) {
  constexpr std::size_t longest_member = 60;
  for (std::size_t at = text.find('"'); at < size; at = text.find('"', at + 1)) {
    std::string_view member = text.substr(at + 1, longest_member);
    const std::string_view name = ascii::take_until(member, '"');
    member = ascii::trim(member);
    if (!member.starts_with(':')) continue;
    note(name, ascii::trim(member.substr(1, member.find_first_of(",}") - 1)));
  }
}

// Shlink numbers its pages, Kutt says how many links it skipped, and Sink only whether more follow.
void JsonPages::note(std::string_view name, std::string_view value) {
  if (name == "list_complete") goes_on_ = value == "false";
  const std::optional<std::int64_t> number = ascii::to_integer<std::int64_t>(value);
  if (!number || *number < 0 || *number >= most) return;
  if (name == "currentPage" || name == "page") note_page(*number);
  if (name == "pagesCount") page_count_ = *number;
  if (name == "total" || name == "totalItems") link_count_ = *number;
  if (name == "limit" || name == "size") page_size_ = *number;
  if (name == "skip") first_link_ = *number + 1;
  if (first_link_ > 0 && page_size_ > 0) {
    note_page(1 + (std::exchange(first_link_, 0) - 1) / page_size_);
  }
}

void JsonPages::note_page(std::int64_t page) {
  const auto gap = std::ranges::lower_bound(gaps_, page, {}, &Gap::last);
  if (gap == gaps_.end() || page < gap->first) return;
  const Gap before{gap->first, page - 1};
  gap->first = page + 1;
  if (gaps_.size() < most_gaps) gaps_.insert(gap, before);
  std::erase_if(gaps_, [](Gap each) { return each.first > each.last; });
}

std::optional<std::string> JsonPages::shortfall(std::int64_t rows) const {
  std::int64_t pages = page_count_;
  if (pages == 0 && page_size_ > 0 && rows < link_count_) {
    pages = (link_count_ + page_size_ - 1) / page_size_;
  }
  std::vector<std::string> missing;
  std::int64_t count = 0;
  for (const Gap& gap : gaps_) {
    if (gap.first > pages) break;
    const std::int64_t last = std::min(gap.last, pages);
    missing.push_back(gap.first == last ? fmt::to_string(last)
                                        : fmt::format("{} to {}", gap.first, last));
    count += last - gap.first + 1;
  }
  if (count > 0 && count < pages) {
    return fmt::format("This file lacks {} {} of {}. Export and import the rest too.",
                       count == 1 ? "page" : "pages", ascii::join(missing, ", "), pages);
  }
  if (rows < link_count_) {
    return fmt::format("This file has {} of {} links. Export and import the other pages too.", rows,
                       link_count_);
  }
  if (goes_on_) return "This file says that more pages follow. Export and import those too.";
  return std::nullopt;
}

std::string JsonPages::to_text() const {
  std::string text =
      fmt::format("{}_{}_{}_{}_{:d}", page_count_, link_count_, page_size_, first_link_, goes_on_);
  for (const Gap& gap : gaps_) text += fmt::format("_{}_{}", gap.first, gap.last);
  return text;
}

std::optional<JsonPages> JsonPages::from_text(std::string_view text) {
  bool is_valid = true;
  const auto take = [&] {
    const auto number = ascii::to_integer<std::int64_t>(ascii::take_until(text, '_')).value_or(-1);
    is_valid = is_valid && number >= 0 && number <= most;
    return number;
  };
  JsonPages pages;
  pages.page_count_ = take();
  pages.link_count_ = take();
  pages.page_size_ = take();
  pages.first_link_ = take();
  pages.goes_on_ = take() != 0;
  pages.gaps_.clear();
  while (!text.empty() && pages.gaps_.size() < most_gaps) {
    const Gap gap{take(), take()};
    const std::int64_t previous = pages.gaps_.empty() ? 0 : pages.gaps_.back().last;
    is_valid = is_valid && previous < gap.first && gap.first <= gap.last;
    pages.gaps_.push_back(gap);
  }
  return is_valid && text.empty() ? std::optional(std::move(pages)) : std::nullopt;
}

}  // namespace tinyhop::transfer
