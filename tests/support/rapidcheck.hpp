#pragma once

#include <gtest/gtest.h>

// RapidCheck's templates use std::aligned_storage, which Clang reports even in a system header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>
#pragma GCC diagnostic pop
