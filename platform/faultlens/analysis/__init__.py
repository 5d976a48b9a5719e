"""From a report to its sentences, entities and causes; and how well that was done."""
