// Peter Acklam's rational approximation, whose relative error stays below 1.2e-9.
const TAIL_SHARE: f64 = 0.02425;

function lowerTail(share: f64): f64 {
  const root = sqrt(-2 * Math.log(share));
  let above = -7.784894002430293e-3 * root - 3.223964580411365e-1;
  above = above * root - 2.400758277161838;
  above = above * root - 2.549732539343734;
  above = above * root + 4.374664141464968;
  above = above * root + 2.938163982698783;
  let below = 7.784695709041462e-3 * root + 3.224671290700398e-1;
  below = below * root + 2.445134137142996;
  below = below * root + 3.754408661907416;
  return above / (below * root + 1);
}

/** The value that a share of the standard normal distribution lies below. */
export function normalQuantile(share: f64): f64 {
  if (share < TAIL_SHARE) return lowerTail(share);
  if (share > 1 - TAIL_SHARE) return -lowerTail(1 - share);
  const centred = share - 0.5;
  const square = centred * centred;
  let above = -3.969683028665376e1 * square + 2.209460984245205e2;
  above = above * square - 2.759285104469687e2;
  above = above * square + 1.38357751867269e2;
  above = above * square - 3.066479806614716e1;
  above = above * square + 2.506628277459239;
  let below = -5.447609879822406e1 * square + 1.615858368580409e2;
  below = below * square - 1.556989798598866e2;
  below = below * square + 6.680131188771972e1;
  below = below * square - 1.328068155288572e1;
  return (above * centred) / (below * square + 1);
}
