"""From a collection to sensors that can be fitted: screened, cleaned and accounted for."""
