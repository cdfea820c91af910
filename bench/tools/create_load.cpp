// Shortens distinct URLs, and lists what was made in FILE for redirect_load to check.
//
//   create_load port=N seconds=S connections=N depth=N rate=N reconnect=0|1 shares_cores=0|1
//               tls_name=[NAME] key=API_KEY links=FILE
#include <fstream>

#include "tools/closed_loop.hpp"
#include "tools/sample_target.hpp"

namespace tinyhop::bench {
namespace {

class Creations final : public Workload {
 public:
  Creations(const LoadShape& shape, const std::string& key, const std::string& path)
      : head_("POST /api/v1/links" + shape.version_and_host() + "Authorization: Bearer " + key +
              "\r\nContent-Type: application/json\r\nContent-Length: "),
        made_(path) {}

  std::optional<std::size_t> ask(std::string& output) override {
    const auto body = R"({"url":")" + sample_target(asked_) + R"("})";
    output.append(head_).append(std::to_string(body.size())).append("\r\n\r\n").append(body);
    return asked_++;
  }

  bool is_right(std::size_t ticket, const Reply& reply) override {
    constexpr std::string_view marker = R"("code":")";
    const auto at = reply.body.find(marker);
    if (reply.status != 201 || at == std::string_view::npos) return false;
    auto rest = reply.body.substr(at + marker.size());
    made_ << ascii::take_until(rest, '"') << '\t' << sample_target(ticket) << '\n';
    return true;
  }

 private:
  std::string head_;
  std::ofstream made_;
  std::size_t asked_ = 0;
};

std::string create_links(const Arguments& arguments) {
  const LoadShape shape(arguments);
  Creations workload(shape, arguments.text("key"), arguments.text("links"));
  return run_closed_loop(shape, workload);
}

}  // namespace
}  // namespace tinyhop::bench

int main(int argc, char** argv) {
  return tinyhop::bench::run_program(argc, argv, tinyhop::bench::create_links);
}
