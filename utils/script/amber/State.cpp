#include "script/amber/Reader.h"

namespace spirnir::runner::amber {

using graphics::BlendFactor, graphics::BlendOp, graphics::CompareOp, graphics::DepthState,
    graphics::ImageShape, graphics::PipelineState, graphics::PolygonMode, graphics::StencilOp,
    graphics::StencilState, graphics::Viewport;

bool Reader::readState(PipelineState &state) {
  if (in_.accept("FRAMEBUFFER_SIZE")) {
    state.width = in_.number("a width", 1, ImageShape::kMaxExtent);
    state.height = in_.number("a height", 1, ImageShape::kMaxExtent);
  } else if (in_.accept("VIEWPORT")) {
    Viewport &view = state.viewport.emplace();
    view.x = in_.real("a position");
    view.y = in_.real("a position");
    in_.expect("SIZE");
    view.width = in_.real("a width");
    view.height = in_.real("a height");
    if (in_.accept("MIN_DEPTH"))
      view.minDepth = in_.real("a depth");
    if (in_.accept("MAX_DEPTH"))
      view.maxDepth = in_.real("a depth");
    if (view.width <= 0)
      in_.reject("the viewport's width must be positive");
  } else if (in_.accept("POLYGON_MODE")) {
    state.polygonMode = in_.choice<PolygonMode>();
  } else if (in_.accept("PATCH_CONTROL_POINTS")) {
    state.patchControlPoints = in_.number("a number of points", 1);
  } else if (in_.accept("DEPTH")) {
    readDepth(state.depth);
  } else if (in_.accept("STENCIL")) {
    readStencil(state);
  } else if (in_.accept("BLEND")) {
    readBlend(state);
  } else {
    return false;
  }
  return true;
}

void Reader::readDepth(DepthState &depth) {
  auto labelled = [&](const char *label) {
    in_.expect(label);
    return static_cast<float>(in_.real("a number"));
  };
  readBlock("DEPTH", [&] {
    if (in_.accept("TEST")) {
      depth.test = readSwitch();
    } else if (in_.accept("WRITE")) {
      depth.write = readSwitch();
    } else if (in_.accept("CLAMP")) {
      depth.clamp = readSwitch();
    } else if (in_.accept("COMPARE_OP")) {
      depth.compareOp = in_.choice<CompareOp>();
    } else if (in_.accept("BOUNDS")) {
      depth.minBound = labelled("min");
      depth.maxBound = labelled("max");
      // Bounds that every depth meets must not need the device feature.
      depth.boundsTest = depth.minBound > 0 || depth.maxBound < 1;
    } else if (in_.accept("BIAS")) {
      depth.bias = true;
      depth.biasConstant = labelled("constant");
      depth.biasClamp = labelled("clamp");
      depth.biasSlope = labelled("slope");
    } else {
      in_.expected("TEST, WRITE, CLAMP, COMPARE_OP, BOUNDS, BIAS or END");
    }
  });
}

void Reader::readStencil(PipelineState &state) {
  const bool both = in_.accept("front_and_back"), front = both || in_.accept("front");
  if (!front && !in_.accept("back"))
    in_.expected("front, back or front_and_back");
  auto set = [&](auto member, auto value) {
    if (front)
      state.front.*member = value;
    if (both || !front)
      state.back.*member = value;
  };
  readBlock("STENCIL", [&] {
    if (in_.accept("TEST"))
      state.stencilTest = readSwitch();
    else if (in_.accept("FAIL_OP"))
      set(&StencilState::failOp, in_.choice<StencilOp>());
    else if (in_.accept("PASS_OP"))
      set(&StencilState::passOp, in_.choice<StencilOp>());
    else if (in_.accept("DEPTH_FAIL_OP"))
      set(&StencilState::depthFailOp, in_.choice<StencilOp>());
    else if (in_.accept("COMPARE_OP"))
      set(&StencilState::compareOp, in_.choice<CompareOp>());
    else if (in_.accept("COMPARE_MASK"))
      set(&StencilState::compareMask, in_.number("a mask"));
    else if (in_.accept("WRITE_MASK"))
      set(&StencilState::writeMask, in_.number("a mask"));
    else if (in_.accept("REFERENCE"))
      set(&StencilState::reference, in_.number("a number"));
    else
      in_.expected("an option of STENCIL, or END");
  });
}

void Reader::readBlend(PipelineState &state) {
  state.blends = true;
  readBlock("BLEND", [&] {
    if (in_.accept("SRC_COLOR_FACTOR"))
      state.color.src = in_.choice<BlendFactor>();
    else if (in_.accept("DST_COLOR_FACTOR"))
      state.color.dst = in_.choice<BlendFactor>();
    else if (in_.accept("COLOR_OP"))
      state.color.op = in_.choice<BlendOp>();
    else if (in_.accept("SRC_ALPHA_FACTOR"))
      state.alpha.src = in_.choice<BlendFactor>();
    else if (in_.accept("DST_ALPHA_FACTOR"))
      state.alpha.dst = in_.choice<BlendFactor>();
    else if (in_.accept("ALPHA_OP"))
      state.alpha.op = in_.choice<BlendOp>();
    else
      in_.expected("an option of BLEND, or END");
  });
}

} // namespace spirnir::runner::amber
