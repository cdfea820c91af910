#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "domain/backup/bytes.hpp"
#include "infra/system/descriptor.hpp"

// Files as sources and sinks. In each, `name` is for errors.
namespace tinyhop::backup {

Error interrupted();

Result<system::Descriptor> open_to_read(const std::filesystem::path& path);

// Keeps other processes from backing up or restoring a database of that folder, while it is open.
Result<system::Descriptor> lock_folder(const std::filesystem::path& folder);

// So that the service's user can use what root has made. It does nothing for any other user.
void give_to_owner_of(const std::filesystem::path& model, const std::filesystem::path& made);

// From the descriptor's position to its end. It shares its core as a bulk job does.
Result<void> read_all(int descriptor, const std::string& name, const ByteSink& sink,
                      const std::stop_token& stop);

// The next `size` bytes, or as many as there are.
Result<std::string> read_some(int descriptor, const std::string& name, std::size_t size,
                              const std::stop_token& stop);

Result<void> write_all(int descriptor, const std::string& name, std::string_view bytes);

// Fills an empty file, unless that would leave too little of its disk.
Result<void> fill_file(const std::filesystem::path& path, const ByteSource& content);

}  // namespace tinyhop::backup
