#pragma once

// Includes the whole library. Reading tables requires only table.hpp, and text.hpp for parsing.

#include "slidebase/generate.hpp"
#include "slidebase/solver.hpp"
#include "slidebase/store.hpp"
#include "slidebase/table.hpp"
#include "slidebase/text.hpp"
#include "slidebase/verify.hpp"
