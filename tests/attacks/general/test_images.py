import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

import lectures_lib as ll


@pytest.mark.parametrize("n_classes", [2, 10])
def test_each_pixel_moves_the_way_that_finite_differences_say_raises_the_loss(n_classes):
    images, labels = load_digits(n_class=n_classes, return_X_y=True)
    images = 0.25 + images / 32
    classifier = LogisticRegression(max_iter=1000).fit(images, labels)
    log_p = classifier.predict_log_proba(np.vstack([images[0], images[0] + 1e-5 * np.eye(64)]))
    rise = log_p[0, labels[0]] - log_p[1:, labels[0]]
    step = ll.attack_images(classifier, images[:1], labels[:1], size=0.1)[0] - images[0]
    clear = np.abs(rise) > 1e-11
    assert clear.sum() > 40
    assert np.allclose(step[clear], 0.1 * np.sign(rise[clear]))


def test_unscaled_images_are_refused():
    classifier = LogisticRegression().fit([[0], [16]], [0, 1])
    with pytest.raises(ValueError, match="from 0 to 1"):
        ll.attack_images(classifier, [[16]], [1])
