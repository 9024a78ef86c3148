#include "core/segment/neural.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "nn/plain_maps.hpp"

namespace edgegait::testing {

TEST_CASE("the network's inputs match plain arithmetic") {
  Dice dice(2);
  const auto compand = [](int value) {
    const int size = std::abs(value);
    return (value < 0 ? -1 : 1) * std::min(std::min(size, 12) + std::min(size, 48) / 2 + size / 8, 63);
  };
  FeatureMaps inputs;  // used again, so that what an earlier size left would show
  for (int trial = 0; trial < 20; ++trial) {
    const Box box{0, 0, dice.between(1, 45), dice.between(1, 9)};
    const auto image = [&](int scale) { return image_of(Pixels(dice, scale * box.width(), scale * box.height())); };
    const Picture now{image(2), image(1), image(1)};
    const Picture before{image(2), image(1), image(1)};
    describe_for_network(now, before, 2.5F, inputs);
    const Box sampled{0, 0, 2 * box.width(), (box.height() + 1) / 2};
    const int level = total(sampled, [&](int x, int y) { return before[0].row(4 * y)[x]; }) / sampled.area();
    const Plain expected = made(kSegmenterJob.inputs, box, [&](int c, int x, int y) {
      const auto pixel = [&](const Picture& picture) { return picture[0].row(2 * y + c % 4 / 2)[2 * x + c % 2]; };
      const auto tint = [&](int plane) {
        const int lit = before[plane].row(y)[x];
        const int seen = now[plane].row(y)[x];
        return std::abs(seen - std::clamp(seen, std::min(lit, (lit + 129) / 2), std::max(lit, (lit + 129) / 2)));
      };
      const auto change = [&](int plane) { return std::abs(now[plane].row(y)[x] - before[plane].row(y)[x]); };
      const std::array others{compand(std::min(tint(1) + tint(2), 255)), compand(std::min(change(1) + change(2), 255)),
                              before[0].row(2 * y)[2 * x] / 4 - 32, 10};
      return c < 8 ? compand(pixel(now) - (c < 4 ? pixel(before) : level)) : others[c - 8];
    });
    for (int c = 0; c < kSegmenterJob.inputs; ++c) {
      CHECK(failures(Box{0, 0, inputs.width(), inputs.height()}.padded(1, 1), [&](int x, int y) {
              return inputs.at(c, x, y) - Network::kInputZero == expected.at(c, x, y);
            }) == 0);
    }
  }
}

TEST_CASE("enlarged odds are thresholded as a bilinear enlargement would be") {
  Dice dice(3);
  for (int trial = 0; trial < 40; ++trial) {
    const int factor = 1 + trial % 5;
    const Image odds = image_of(Pixels(dice, dice.between(1, 50), dice.between(1, 6)));
    Mask mask;
    mask.reset(odds.width() * factor + dice.between(0, 2 * factor - 2),
               odds.height() * factor + dice.between(0, 2 * factor - 2));
    threshold_enlarged(odds, factor, mask);
    CHECK(failures(mask.bounds(), [&](int x, int y) {
            const double across = std::clamp((x + 0.5) / factor - 0.5, 0.0, odds.width() - 1.0);
            const double down = std::clamp((y + 0.5) / factor - 0.5, 0.0, odds.height() - 1.0);
            double level = 0;
            failures(bounds(odds), [&](int u, int v) {
              return level +=
                     odds.row(v)[u] * std::max(0.0, 1 - std::abs(u - across)) * std::max(0.0, 1 - std::abs(v - down)),
                     true;
            });
            constexpr double kRounding = 255.0 / 64 + 0.5;  // rows are weighed in 64ths
            return mask.at(x, y) == (level > 127.5) || std::abs(level - 127.5) < kRounding;
          }) == 0);
  }
}

}  // namespace edgegait::testing
