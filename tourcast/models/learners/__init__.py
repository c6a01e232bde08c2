"""Models that learn from a table of features, and the ensembles of them.

scikit-learn and SHAP are imported by the functions that fit, never on loading: a cached run needs neither.
"""
