"""Lettings that go on after the deal: their terms, cheques, renewals and endings."""
