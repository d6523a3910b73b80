#pragma once

#include "table/format.hpp"

/// The tagged sections that form the body of the header frame. docs/format.md lists the tags.
namespace slidebase {

Bytes encode_sections(const TableHeader& header);
/// Throws ErrorCode::damaged or ErrorCode::unsupported.
TableHeader decode_sections(ByteReader reader);

}  // namespace slidebase
