#include "domain/visit/store/tally.hpp"

#include "domain/base/ascii.hpp"
#include "domain/visit/record/batch.hpp"

namespace tinyhop::visit {
namespace {

Cell cell_of(const Counter<std::uint64_t>::Entry& entry) {
  return {static_cast<std::uint32_t>(entry.key >> 8), static_cast<std::uint8_t>(entry.key),
          entry.count};
}

}  // namespace

Label Catalog::label(DimensionNumber dimension, std::string_view value) {
  return Label{std::uint32_t{dimension} << value_bits | values_.number_of(value)};
}

std::uint32_t Catalog::number_of_profile(std::span<const Label> labels) {
  labels_.append_range(labels);
  return number_of_draft();
}

std::uint32_t Catalog::number_of_profile(std::string_view text, std::string_view order) {
  if (text.empty()) return bot;
  for (const char dimension : order) {
    const std::string_view value = ascii::take_until(text, Batch::value_end);
    labels_.push_back(label(static_cast<DimensionNumber>(dimension), value));
  }
  return number_of_draft();
}

std::uint32_t Catalog::number_with(std::uint32_t number, Label label) {
  for (std::size_t at = starts_[number]; at < starts_[number + 1]; ++at) {
    const Label other = labels_[at];
    if (dimension_of(other) != dimension_of(label)) labels_.push_back(other);
  }
  labels_.push_back(label);
  return number_of_draft();
}

std::uint32_t Catalog::number_of_draft() {
  const auto start = static_cast<std::ptrdiff_t>(starts_.back());
  const auto is_unknown = [](Label label) { return label == unknown_in(dimension_of(label)); };
  labels_.erase(std::remove_if(labels_.begin() + start, labels_.end(), is_unknown), labels_.end());
  const std::span draft(labels_.begin() + start, labels_.end());
  if (!std::ranges::is_sorted(draft)) std::ranges::sort(draft);

  Fingerprint hash;
  for (const Label label : draft) hash.add(static_cast<std::uint32_t>(label));
  const std::uint32_t number = profile_numbers_.number_of(
      hash, [&](std::uint32_t other) { return std::ranges::equal(profile(other), draft); });
  if (number + 1 == starts_.size()) {
    for (const Label label : draft) in_use_.set(dimension_of(label));
    starts_.push_back(labels_.size());
  }
  labels_.resize(starts_.back());
  return number;
}

std::string_view Catalog::value_of(Label label) const {
  return values_[static_cast<std::uint32_t>(label) % (1U << value_bits)];
}

Profile Catalog::profile(std::uint32_t number) const {
  return Profile(labels_).subspan(starts_[number], starts_[number + 1] - starts_[number]);
}

Label Catalog::label_in(std::uint32_t number, DimensionNumber dimension) const {
  const Profile labels = profile(number);
  const auto found = std::ranges::find(labels, dimension, dimension_of);
  return found == labels.end() ? unknown_in(dimension) : *found;
}

// Those that the table lacks come first, as no report here can show them.
std::vector<DimensionNumber> Catalog::dimensions_in_use() const {
  std::vector<DimensionNumber> numbers;
  for (std::size_t place = 0; place < dimension_numbers; ++place) {
    const auto number = static_cast<DimensionNumber>(place);
    if (in_use_[number] && place_of(number) == dimensions.size()) numbers.push_back(number);
  }
  for (const Dimension& dimension : dimensions) {
    if (in_use_[dimension.number]) numbers.push_back(dimension.number);
  }
  return numbers;
}

void Tally::roll_up(LinkId link, const Tally& visits) {
  std::int64_t clicks = 0;
  for (const auto& entry : visits.cells_.entries()) {
    cells_.add(entry.key, entry.count);
    if (cell_of(entry).profile != Catalog::bot) clicks += entry.count;
  }
  leaders.add(link, clicks);
}

std::vector<Cell> Tally::cells() const {
  auto entries = cells_.entries();
  std::sort(entries.begin(), entries.end(), [](auto& a, auto& b) { return a.key < b.key; });
  std::vector<Cell> cells;
  cells.reserve(entries.size());
  for (const auto& entry : entries) {
    if (entry.count > 0) cells.push_back(cell_of(entry));
  }
  return cells;
}

}  // namespace tinyhop::visit
