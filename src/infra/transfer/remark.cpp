#include "infra/transfer/remark.hpp"

#include "domain/base/utf8.hpp"

namespace tinyhop::transfer {

std::string RefusedRows::text_for(const Remark& remark) {
  const RowOrigin& row = remark.row;
  if (remark.kind != Remark::Kind::refused || row.text.empty()) return {};
  std::string text;
  if (row.header && *row.header != header_) text = header_ = *row.header;
  for (std::string_view rest = row.text; !rest.empty();) {
    const std::string_view before = rest;
    const auto c = utf8::take(rest);
    if (!c) {
      rest.remove_prefix(1);
      text += "\ufffd";
    } else if (!row.is_in_array || (*c != '\n' && *c != '\r')) {
      text += before.substr(0, before.size() - rest.size());
    }
  }
  return text + '\n';
}

}  // namespace tinyhop::transfer
