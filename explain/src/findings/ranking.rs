//! The order of findings.

use super::Finding;

/// A finding with no advice ranks as if it cost this part.
const WEIGHT_WITHOUT_ADVICE: f64 = 0.5;

/// Advice also counts the findings without any that follow from its cause. How samples fall among stretches of a few
/// instructions depends on the processor, and only their sum is steady.
pub fn ranked(findings: Vec<Finding>, follows_from: impl Fn(&Finding, &Finding) -> bool) -> Vec<Finding> {
    let weight = |finding: &Finding| {
        if finding.advice.is_empty() {
            return finding.cost_ms * WEIGHT_WITHOUT_ADVICE;
        }
        let followers = findings.iter().filter(|other| other.advice.is_empty() && follows_from(other, finding));
        finding.cost_ms + followers.map(|follower| follower.cost_ms).sum::<f64>()
    };
    let weights: Vec<f64> = findings.iter().map(weight).collect();
    let mut weighted: Vec<(f64, Finding)> = weights.into_iter().zip(findings).collect();
    weighted.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.place.cmp(&b.1.place)));
    weighted.into_iter().map(|(_, finding)| finding).collect()
}
