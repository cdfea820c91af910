#include "app/command_line.hpp"

#include <CLI/CLI.hpp>
#include <unistd.h>

#include <iostream>

#include "app/settings/describe.hpp"
#include "app/settings/load.hpp"
#include "app/version.hpp"
#include "domain/base/utf8.hpp"
#include "infra/log/stream_log.hpp"

namespace tinyhop::app {
namespace {

CLI::App* declare(CLI::App& root, const Command& command) {
  const std::size_t space = command.name.find(' ');
  CLI::App* parent = space == std::string_view::npos
                         ? &root
                         : root.get_subcommand(std::string(command.name.substr(0, space)));
  CLI::App* parser = parent->add_subcommand(std::string(command.name.substr(space + 1)),
                                            std::string(command.summary));
  parser->footer("")->require_subcommand(command.run ? 0 : 1, command.run ? 0 : 1);
  for (const auto& [name, help, value_name, is_optional, setting] : command.parameters) {
    if (!name.starts_with("--")) {
      parser->add_option(name, help)->required(!is_optional);
    } else if (value_name.empty()) {
      parser->add_flag(name, help)->disable_flag_override();
    } else {
      parser->add_option(name, help)->type_name(std::string(value_name));
    }
  }
  return parser;
}

Result<void> execute(const Command& command, const CLI::App& parser, Sources sources) {
  for (char** variable = environ; *variable != nullptr; ++variable) {
    sources.environment.emplace_back(*variable);
  }
  std::map<std::string_view, std::string> given;
  for (const Parameter& parameter : command.parameters) {
    const CLI::Option* option = parser.get_option(parameter.name);
    if (option->empty()) continue;
    const std::string& value = given[parameter.name] = option->results().back();
    if (!utf8::is_valid(value)) {
      return Error{Fault::unreadable, "must be UTF-8 text", parameter.name};
    }
    if (parameter.setting.empty()) continue;
    if (value.empty()) return Error{Fault::invalid, "must not be empty", parameter.name};
    sources.overrides.push_back(std::string(parameter.setting) + '=' + value);
  }
  const Settings settings = TRY(load_settings(sources));
  log::StreamLog log(settings.log.level, settings.log.format);
  const Invocation invocation{settings, log, std::move(given)};
  TRY(command.run(invocation));
  if (!std::cout.flush()) return Error{Fault::unavailable, "cannot write to standard output"};
  return {};
}

}  // namespace

int run_command_line(const Commands& commands, int argc, char** argv) {
  CLI::App root("tinyhop, a self-hosted URL shortener", "tinyhop");
  Sources sources;
  root.fallthrough()->set_version_flag("--version", "tinyhop " + std::string(version()));
  root.add_option("--config", sources.config_file, "Read settings from this TOML file")
      ->type_name("FILE");
  root.add_option("--set", sources.overrides, "Override one setting")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  std::vector<CLI::App*> parsers;
  for (const Command& command : commands) parsers.push_back(declare(root, command));
  root.require_subcommand(0, 1)->footer(settings_help());

  try {
    root.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return root.exit(error) == 0 ? 0 : 2;
  }
  for (auto parser = parsers.begin(); const Command& command : commands) {
    const CLI::App& parsed = **parser++;
    if (!command.run || !parsed.parsed()) continue;
    const Result<void> outcome = execute(command, parsed, std::move(sources));
    if (!outcome) std::cerr << "tinyhop: " << outcome.error().message() << '\n';
    return outcome ? 0 : 1;
  }
  std::cerr << root.footer("`tinyhop --help` also lists the settings.")->help();
  return 2;
}

}  // namespace tinyhop::app
