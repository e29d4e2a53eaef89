// The keys of a case that say how an OpenCL kernel is launched.
#pragma once

#include "script/Test.h"
#include "script/case/Field.h"

namespace spirnir::runner {

/// It may fail(). The buffers that arguments name are the test's first resources.
void readKernelLaunch(Field &root, Dispatch &dispatch);

} // namespace spirnir::runner
