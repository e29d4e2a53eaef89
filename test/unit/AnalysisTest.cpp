// spirnir/Analysis.h and spirnir/RegionCloner.h.
#include "spirnir/Analysis.h"
#include "ParseOne.h"
#include "spirnir/RegionCloner.h"

#include <gtest/gtest.h>

namespace spirnir {
namespace {

using Numbers = std::vector<uint32_t>;

template <class Node> Numbers indicesOf(std::span<Node *const> nodes) {
  Numbers numbers;
  for (const Node *node : nodes)
    numbers.push_back(node->index());
  return numbers;
}

/// Blocks and instructions are named by their indices.
class NestedLoops : public testing::Test {
protected:
  NestedLoops() { function.renumber(); }

  ShaderPtr shader = parseOne(R"(shader fragment main  impl main {
    block b0: %v0 = load_const (0)  %v1 = load_const (1)  %v2 = @elect
    loop {
      block b1: %v3 = phi (b0: %v0, b7: %v7)  %v4 = ieq %v3, %v1
      if %v4 { block b2: break } else { block b3: }
      block b4:
      loop { block b5: break }
      block b7: %v7 = iadd %v3, %v1
    }
    block b8:
    if %v2 { block b9: return } else { block b10: return }
    block b11: })");
  Function &function = *shader->entryPoint();
  Diagnostics diagnostics;
};

TEST_F(NestedLoops, HaveEdgesDominatorsAndDepths) {
  FlowGraph graph = FlowGraph::analyze(function, diagnostics).value();
  std::span<Block *const> blocks = graph.blocks();
  ASSERT_EQ(blocks.size(), 11U);
  EXPECT_EQ(indicesOf(graph.predecessors(blocks[1])), (Numbers{0, 6}));
  EXPECT_EQ(indicesOf(graph.successors(blocks[1])), (Numbers{2, 3}));
  EXPECT_EQ(indicesOf(graph.successors(blocks[2])), Numbers{7});
  EXPECT_EQ(indicesOf(graph.successors(blocks[8])), Numbers{});
  EXPECT_FALSE(graph.isReachable(blocks[10]));

  EXPECT_EQ(graph.immediateDominator(blocks[7]), blocks[2]);
  EXPECT_EQ(graph.immediateDominator(blocks[0]), nullptr);
  EXPECT_TRUE(graph.dominates(blocks[3], blocks[6]));
  EXPECT_FALSE(graph.dominates(blocks[3], blocks[7]));

  Numbers depths;
  for (const Block *block : blocks)
    depths.push_back(graph.loopDepth(block));
  EXPECT_EQ(depths, (Numbers{0, 1, 1, 1, 1, 2, 1, 0, 0, 0, 0}));
  EXPECT_EQ(graph.loop(blocks[5])->header(), blocks[5]);
  EXPECT_EQ(graph.loop(graph.loop(blocks[5])->before())->header(), blocks[1]);
}

TEST_F(NestedLoops, KeepValuesLiveAroundTheBackEdge) {
  FlowGraph graph = FlowGraph::analyze(function, diagnostics).value();
  Liveness liveness = Liveness::analyze(function, diagnostics).value();
  std::span<Block *const> blocks = graph.blocks();
  EXPECT_EQ(indicesOf(liveness.liveOut(blocks[0])), (Numbers{0, 1, 2}));
  EXPECT_EQ(indicesOf(liveness.liveIn(blocks[1])), (Numbers{1, 2}));
  EXPECT_EQ(indicesOf(liveness.liveIn(blocks[2])), Numbers{2});
  EXPECT_EQ(indicesOf(liveness.liveIn(blocks[5])), (Numbers{1, 2, 3}));
  EXPECT_EQ(indicesOf(liveness.liveOut(blocks[6])), (Numbers{1, 2, 7}));
  EXPECT_EQ(indicesOf(liveness.liveOut(blocks[7])), Numbers{});
  const Instr *counter = blocks[1]->instrs().front();
  EXPECT_TRUE(liveness.isLiveOut(counter, blocks[1]));
  EXPECT_FALSE(liveness.isLiveIn(counter, blocks[1]));
}

TEST(RegionCloner, ChainsCopiesThroughMappedValues) {
  ShaderPtr shader = parseOne(R"(shader fragment main  impl main {
    %x = @elect
    if %x {
      %a = inot %x
      if %a { block yes: } else { block no: }
      %b = phi (yes: %a, no: %x)
    }
    %user = inot %x })");
  Function &function = *shader->entryPoint();
  const CfList &region = cast<If>(function.startBlock()->next())->thenList();
  Instr *input = function.startBlock()->instrs().front();
  Instr *output = region.lastBlock()->instrs().front();
  Instr *user = function.body().lastBlock()->instrs().front();

  Builder builder(function, Cursor::before(user));
  RegionCloner cloner(function);
  for (int copy = 0; copy < 2; ++copy) {
    cloner.clone(builder, region.firstBlock(), region.lastBlock());
    cloner.map(input, cloner.copyOf(output));
  }
  user->use(0).set(cloner.copyOf(output));
  cloner.forget();
  EXPECT_EQ(cloner.copyOf(output), output);

  Diagnostics diagnostics;
  EXPECT_TRUE(verify(*shader, diagnostics));
  EXPECT_EQ(printText(*shader), printText(*parseOne(R"(shader fragment main  impl main {
    %x = @elect
    if %x { %a = inot %x  if %a { block y0: } else { block n0: }  %b = phi (y0: %a, n0: %x) }
    %c = inot %x  if %c { block y1: } else { block n1: }  %d = phi (y1: %c, n1: %x)
    %e = inot %d  if %e { block y2: } else { block n2: }  %f = phi (y2: %e, n2: %d)
    %user = inot %f })")));
}

} // namespace
} // namespace spirnir
