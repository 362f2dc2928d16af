import numpy as np

from corrset.demo.stars import simulated_stars


def test_the_example_is_seeded_labelled_and_clustered_by_class():
    stars = simulated_stars()
    assert stars.rows.shape == (9236, 1024)
    assert "simulated" in stars.name.lower()
    assert (stars.rows == simulated_stars().rows).all()
    assert (stars.metadata["period"] > 0.2).all()

    classes = stars.metadata["class"].to_numpy()[:1000]
    correlations = np.corrcoef(stars.rows[:1000]) - 2 * np.eye(1000)
    assert set(classes) == {"Cepheid", "RR Lyrae", "Eclipsing binary"}
    assert np.mean(classes[correlations.argmax(axis=1)] == classes) > 0.9
    assert correlations.max() < 0.99999
