#include "infra/backup/s3_store.hpp"

#include <fmt/core.h>
#include <pugixml.hpp>

#include <sstream>

#include "infra/system/pacer.hpp"

namespace tinyhop::backup {
namespace {

// The root of a reply, which must have an element of that name. Services name the root differently.
Result<pugi::xml_node> read_xml(pugi::xml_document& document, const outbound::Reply& reply,
                                const char* expected) {
  const bool is_xml = document.load_buffer(reply.body.data(), reply.body.size());
  if (is_xml && document.document_element().child(expected)) return document.document_element();
  return Error{Fault::unavailable, "what answers at backup.endpoint is no S3 service"};
}

// An object that is sent in parts. The service discards those unless it is finished.
class Upload {
 public:
  Upload(S3Bucket& bucket, std::string key, std::stop_token stop)
      : bucket_(bucket), key_(std::move(key)), stop_(std::move(stop)) {}
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;

  ~Upload() {
    if (id_.empty()) return;
    static_cast<void>(bucket_.send(
        {.method = "DELETE", .key = key_, .query = {{"uploadId", id_}}, .tidies_up = true}, {}));
  }

  Result<void> add(std::string_view part) {
    if (id_.empty()) TRY(begin());
    const std::string number = std::to_string(++count_);
    const outbound::Reply reply = TRY(bucket_.send(
        {"PUT", key_, {{"partNumber", number}, {"uploadId", id_}}, std::string(part)}, stop_));
    pugi::xml_node entry = parts_.append_child("Part");
    entry.append_child("PartNumber").text() = number.c_str();
    entry.append_child("ETag").text() = std::string(reply.header("ETag")).c_str();
    return {};
  }

  Result<void> finish(std::string rest) {
    if (id_.empty()) {
      TRY(bucket_.send({"PUT", key_, {}, std::move(rest)}, stop_));
      return {};
    }
    if (!rest.empty()) TRY(add(rest));
    std::ostringstream list;
    document_.save(list, "", pugi::format_raw);
    TRY(bucket_.send({"POST", key_, {{"uploadId", id_}}, std::move(list).str()}, stop_));
    id_.clear();
    return {};
  }

 private:
  Result<void> begin() {
    const outbound::Reply reply = TRY(bucket_.send({"POST", key_, {{"uploads", ""}}}, stop_));
    pugi::xml_document answer;
    id_ = TRY(read_xml(answer, reply, "UploadId")).child_value("UploadId");
    return {};
  }

  S3Bucket& bucket_;
  std::string key_;
  std::stop_token stop_;
  std::string id_;  // Set while it is unfinished.
  int count_ = 0;
  pugi::xml_document document_;
  pugi::xml_node parts_ = document_.append_child("CompleteMultipartUpload");
};

}  // namespace

Result<std::vector<StoredFile>> S3Store::list(const std::stop_token& stop) {
  constexpr int most_pages = 1000;
  S3Bucket::Call call{.method = "GET",
                      .query = {{"list-type", "2"}, {"prefix", prefix_ + "tinyhop-"}}};
  std::vector<StoredFile> files;
  for (int pages = 0; pages < most_pages; ++pages) {
    pugi::xml_document document;
    const outbound::Reply reply = TRY(bucket_.send(call, stop));
    const pugi::xml_node page = TRY(read_xml(document, reply, "IsTruncated"));
    for (const pugi::xml_node object : page.children("Contents")) {
      const std::string key = object.child_value("Key");
      if (!key.starts_with(prefix_)) continue;
      files.push_back({key.substr(prefix_.size()), object.child("Size").text().as_llong()});
    }
    if (!page.child("IsTruncated").text().as_bool()) return files;
    call.query["continuation-token"] = page.child_value("NextContinuationToken");
  }
  return Error{Fault::too_large, "backup.url has over 1,000 pages of files; give it a prefix"};
}

Result<void> S3Store::put(const std::string& name, const ByteSource& content,
                          const std::stop_token& stop) {
  Upload upload(bucket_, prefix_ + name, stop);
  return upload.finish(
      TRY(in_blocks(content, {part_size}, std::bind_front(&Upload::add, &upload))));
}

Result<void> S3Store::get(const StoredFile& file, const ByteSink& sink,
                          const std::stop_token& stop) {
  constexpr std::size_t piece_size = std::size_t{32} * 1024;
  const auto size = static_cast<std::size_t>(file.size);
  system::Pacer pacer;
  for (std::size_t start = 0; start < size; start += part_size) {
    const std::size_t last = std::min(size, start + part_size) - 1;
    const outbound::Reply part =
        TRY(bucket_.send({.method = "GET",
                          .key = prefix_ + file.name,
                          .headers = {{"Range", fmt::format("bytes={}-{}", start, last)}},
                          .max_reply = part_size + piece_size},
                         stop));
    for (std::size_t at = 0; at < part.body.size(); at += piece_size, pacer.rest()) {
      TRY(sink(std::string_view(part.body).substr(at, piece_size)));
    }
  }
  return {};
}

Result<void> S3Store::remove(const std::string& name, const std::stop_token& stop) {
  TRY(bucket_.send({.method = "DELETE", .key = prefix_ + name, .tidies_up = stop.stop_requested()},
                   stop));
  return {};
}

}  // namespace tinyhop::backup
