#pragma once

#include <cstdio>
#include <map>
#include <span>
#include <stdexcept>
#include <string>

#include "domain/base/ascii.hpp"

// What the tools share as programs: `name=value` arguments in, one line of JSON out.
namespace tinyhop::bench {

class Arguments {
 public:
  explicit Arguments(std::span<char*> arguments) {
    for (std::string_view argument : arguments) {
      const auto name = ascii::take_until(argument, '=');
      values_[name] = argument;
    }
  }

  [[nodiscard]] std::string text(const std::string& name) const {
    if (!values_.contains(name)) throw std::runtime_error("give " + name + "=VALUE");
    return std::string(values_.at(name));
  }

  [[nodiscard]] double number(const std::string& name) const { return std::stod(text(name)); }
  [[nodiscard]] int integer(const std::string& name) const { return std::stoi(text(name)); }

 private:
  std::map<std::string_view, std::string_view> values_;
};

// `measure` returns the JSON to print, or throws to say why there is none.
inline int run_program(int argc, char** argv, std::string (*measure)(const Arguments&)) {
  try {
    std::puts(measure(Arguments(std::span(argv, argc).subspan(1))).c_str());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
  }
}

}  // namespace tinyhop::bench
