"""The PAC-Bayes bound of 0.161 for the MNIST network T-600 of Dziugaite and Roy (2017), Table 1.

The figures are quoted second-hand. The prior's variance is the j-th of a list, and j was not published, so
the union bound's 2*log(j) is left out.
"""

import slt_symbolic as slt

# Their own form of the bound, whose empirical risk of 0.028 already allows for the Monte Carlo error.
published = slt.evaluate(
    "kl_inv(Rhat, (KL + log(pi^2*n/(6*delta)))/(n - 1))",
    {"Rhat": "0.028", "KL": 5144, "n": 55000, "delta": "0.025"},
)
print("their formula:", published)

# The catalogue's theorem has 2*sqrt(n) in place of n, so it is a little tighter. The j-th prior has the
# weight 6/(pi*j)^2.
certificate = slt.risk_certificate(empirical_risk="0.028", kl=5144, n=55000, delta="0.025", weight="6/pi^2")
print(certificate)
print(f"to three decimals: {float(published):.3f} and {certificate.risk:.3f}")
