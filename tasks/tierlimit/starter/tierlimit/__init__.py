from tierlimit.public import RateLimiter

__all__ = ["RateLimiter"]
